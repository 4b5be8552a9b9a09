package aggregate

import "slices"

var windowFunctions = []Function{
	{Name: "cume_dist", Usage: "cume_dist() OVER (…)", Doc: "The share of the partition's rows that come before this one or tie with it.", more: -1},
	{Name: "dense_rank", Usage: "dense_rank() OVER (…)", Doc: "The row's rank from 1, without gaps after ties.", more: -1},
	{Name: "lag", Usage: "lag(x[, offset[, default]]) OVER (…)", Doc: "The value in an earlier row of the partition.", optional: 2},
	{Name: "lead", Usage: "lead(x[, offset[, default]]) OVER (…)", Doc: "The value in a later row of the partition.", optional: 2},
	{Name: "nth_value", Usage: "nth_value(x, n) OVER (…)", Doc: "The value in the frame's nth row, counted from 1.", more: 1},
	{Name: "ntile", Usage: "ntile(n) OVER (…)", Doc: "Which of n nearly equal parts of the partition the row is in, from 1."},
	{Name: "percent_rank", Usage: "percent_rank() OVER (…)", Doc: "The row's rank scaled to run from 0 to 1.", more: -1},
	{Name: "rank", Usage: "rank() OVER (…)", Doc: "The row's rank from 1, with gaps after ties.", more: -1},
	{Name: "row_number", Usage: "row_number() OVER (…)", Doc: "The row's number in its partition, from 1.", more: -1},
}

// WindowFunctions lists, in order of name, the functions that need OVER. They
// have no accumulator, and cannot be resolved.
func WindowFunctions() []Function { return slices.Clone(windowFunctions) }

// FindWindow returns the window function with a name in lower case.
func FindWindow(name string) (Function, bool) { return find(windowFunctions, name) }
