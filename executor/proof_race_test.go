//go:build race

package executor

// The detector makes the proof several times slower, past Go's ten minutes.
func init() { shortByDefault = true }
