package interval

import "testing"

func FuzzWhatIsStoredMeansTheSame(f *testing.F) {
	for _, seed := range []string{"interval 2 weeks", "1 day -12 hours", "0.5 seconds", "999999999 weeks", "0 months", "interval", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		length, err := Parse(text)
		if err != nil {
			return
		}
		stored, err := Normalize(text)
		if again, againErr := Parse(stored); err != nil || againErr != nil || again != length || length < 0 {
			t.Fatalf("%q is %v, and is stored as %q, which is %v (%v, %v)", text, length, stored, again, err, againErr)
		}
	})
}
