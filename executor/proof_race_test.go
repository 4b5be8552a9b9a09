//go:build race

package executor

// The detector makes the proof several times slower, past Go's ten minutes. A sample reaches the same goroutines.
func init() {
	proofDefaults["rapid.checks"], proofDefaults["proof.deltaStride"] = "5", "11"
}
