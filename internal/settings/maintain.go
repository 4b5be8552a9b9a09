package settings

import (
	"errors"
	"strings"
	"time"
)

// The settings of MAINTAIN.
var (
	MaintainMaxBytes = define("lakesql.maintain.maxBytes", "", parseOptionalSize,
		"The most bytes that one MAINTAIN rewrites, over all its tables. Unset: no limit.")
	MaintainMaxTime = define("lakesql.maintain.maxTime", "", parseOptionalLimit,
		"MAINTAIN starts no more work after this long, such as 30m. Unset: no limit.")
	MaintainQuietPeriod = define("lakesql.maintain.quietPeriod", "", parseOptionalPeriod,
		"MAINTAIN leaves a partition alone for this long after a write to it. Unset: derived from the table's write rate.")
	MaintainAutoCluster = define("lakesql.maintain.autoCluster", "false", parseBool,
		"Let MAINTAIN Z-order a table that has no order yet by the columns that queries filter on. The table property of this name comes first.")
)

// UnsetPeriod is the value of a period that has not been set.
const UnsetPeriod time.Duration = -1

func parseOptionalPeriod(text string) (time.Duration, error) {
	if text == "" {
		return UnsetPeriod, nil
	}
	period, err := time.ParseDuration(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || period < 0 {
		return 0, errors.New("expected a length of time, such as 90s, 30m or 1h30m")
	}
	return period, nil
}

func parseOptionalLimit(text string) (time.Duration, error) {
	limit, err := parseOptionalPeriod(text)
	if err == nil && limit == 0 {
		return 0, errors.New("expected a time above zero, such as 30m; RESET the setting for no limit")
	}
	return limit, err
}
