package vector

import (
	"bytes"
	"testing"
)

func TestShortLastGroupOfZ85IsPaddedWithZeros(t *testing.T) {
	// 1×85 + 7 is 92, and 12×85 + 4 is 0x0400.
	for text, want := range map[string][]byte{"###17": {92, 0, 0, 0}, "##0c4": {4, 0, 0, 0}} {
		if got, err := decodeZ85(text); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s gives %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"##0c400000", "###99", "#####"} {
		if got, err := decodeZ85(text); err == nil {
			t.Errorf("%s gives %v; want an error", text, got)
		}
	}
}
