package parquet

import "testing"

func TestLZ4IsReadWithAndWithoutHadoopsFrames(t *testing.T) {
	// Each block is literals only: their count in the high half of a byte, then the text.
	for name, data := range map[string]string{
		"bare block":            "\x50hello",
		"one frame":             "\x00\x00\x00\x05" + "\x00\x00\x00\x06\x50hello",
		"two blocks in a frame": "\x00\x00\x00\x05" + "\x00\x00\x00\x03\x20he" + "\x00\x00\x00\x04\x30llo",
		"two frames":            "\x00\x00\x00\x02" + "\x00\x00\x00\x03\x20he" + "\x00\x00\x00\x03" + "\x00\x00\x00\x04\x30llo",
	} {
		page := make([]byte, 5)
		if err := HadoopLZ4.decompress(page, []byte(data)); err != nil || string(page) != "hello" {
			t.Errorf("%s: got %q, %v", name, page, err)
		}
		if err := HadoopLZ4.decompress(make([]byte, 6), []byte(data)); err == nil {
			t.Errorf("%s: a page of the wrong size was accepted", name)
		}
	}
}
