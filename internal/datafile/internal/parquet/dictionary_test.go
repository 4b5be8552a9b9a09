package parquet

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestDictionaryNumbersValuesAsAMapDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.SampledFrom([]int{0, 4, 8, 12, 20}).Draw(t, "width")
		longest := width
		if width == 0 {
			longest = short + 3
		}
		pool := rapid.SliceOfN(rapid.SliceOfN(rapid.ByteRange(0, 2), width, longest), 1, 200).Draw(t, "pool")
		var d dictionary
		d.reset(width, 0)
		numbers := map[string]int32{}
		for range 3 {
			var values Values
			values.Reset(width)
			var want []int32
			for _, value := range rapid.SliceOfN(rapid.SampledFrom(pool), 1, 300).Draw(t, "values") {
				if _, known := numbers[string(value)]; !known {
					numbers[string(value)] = int32(len(numbers))
				}
				values.Add(value)
				want = append(want, numbers[string(value)])
			}
			values.Data = slices.Grow(values.Data, short)
			got := make([]int32, len(want))
			if d.number(got, values); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestOnlyValuesThatHardlyRecurLookDistinct(t *testing.T) {
	const count = 20_000
	for name, test := range map[string]struct {
		value    func(i int64) int64
		distinct bool
	}{
		"serial numbers": {func(i int64) int64 { return i }, true},
		"pairs":          {func(i int64) int64 { return i / 2 }, false},
		"a long cycle":   {func(i int64) int64 { return i % (count * 3 / 4) }, false},
		"an odd cycle":   {func(i int64) int64 { return i % 9973 }, false},
	} {
		numbers := make([]int64, count, count+short)
		for i := range numbers {
			numbers[i] = test.value(int64(i))
		}
		if got := new(PageEncoder).looksDistinct(ValuesOf(numbers)); got != test.distinct {
			t.Errorf("%s: looksDistinct is %t", name, got)
		}
	}
}
