package uri

import (
	"testing"

	"pgregory.net/rapid"
)

func TestPlainPathsResolveAsAllOthersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := rapid.SampledFrom([]string{"/", "/data/t", "/a b%20"}).Draw(t, "root")
		reference := rapid.StringOfN(rapid.RuneFrom([]rune("ab2./%: \x00é")), 0, 8, -1).Draw(t, "reference")
		want, wantErr := decode(root, reference)
		if got, err := Resolve(root, reference); got != want || (err == nil) != (wantErr == nil) {
			t.Fatalf("got %q, %v; want %q, %v", got, err, want, wantErr)
		}
	})
}
