package executor

import "testing"

func TestSeededRandomNumbersAreSparks(t *testing.T) {
	newLake(t).expect("SELECT rand(42), rand(NULL), rand(-7), rand(5000000000) FROM range(2)",
		"0.619189370225301 | 0.7604953758285915 | 0.14773215621571878 | 0.7279687200046482",
		"0.5096018842446481 | 0.5234194256885571 | 0.0914602266360357 | 0.5103016550323515")
}
