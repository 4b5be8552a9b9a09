package settings

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// StoragePrice turns bytes into a monthly cost.
var StoragePrice = define("lakesql.storage.pricePerGB", "0.023", parsePrice,
	"What storing one GB (2^30 bytes) costs a month, in any currency, for DESCRIBE STORAGE and SHOW STORAGE.")

func parsePrice(text string) (float64, error) {
	const highest = 1e6
	price, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(price) || price < 0 || price > highest {
		return 0, errors.New("expected a number from 0 to 1000000, without a currency, such as 0.023")
	}
	return price, nil
}
