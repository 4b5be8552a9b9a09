package render

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/table"
)

// barCells is the length of the longest bar.
const barCells = 20

var barEighths = []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

// bars draws the numbers of one column, in proportion to the largest so far.
type bars struct {
	column    int
	valueType table.Type
	sizes     []float64
	largest   float64
	// left counts the rows that are still to get a bar.
	left int
}

// newBars returns nil unless the rows ask for bars and a person is reading.
func newBars(rows table.Rows, options Options) *bars {
	column := rows.Schema.Index(rows.Bars)
	if !options.Terminal || rows.Bars == "" || column < 0 {
		return nil
	}
	return &bars{column: column, valueType: rows.Schema[column].Type, left: cmp.Or(rows.BarRows, math.MaxInt)}
}

// measure takes the next page of rows.
func (b *bars) measure(page [][]table.Value) {
	b.sizes = make([]float64, len(page))
	for r, row := range page {
		size, err := strconv.ParseFloat(row[b.column].Text(b.valueType, time.UTC), 64)
		if b.left--; b.left >= 0 && err == nil && !math.IsNaN(size) && !math.IsInf(size, 0) {
			b.sizes[r], b.largest = size, max(b.largest, size)
		}
	}
}

// draw returns the page's bars, the longest of so many cells. Whatever is above zero shows.
func (b *bars) draw(cells int) []string {
	drawn := make([]string, len(b.sizes))
	for i, size := range b.sizes {
		if size > 0 {
			eighths := max(1, int(math.Round(size/b.largest*float64(cells)*8)))
			drawn[i] = strings.Repeat("█", eighths/8) + barEighths[eighths%8]
		}
	}
	return drawn
}
