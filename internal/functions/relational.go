package functions

import "slices"

// relational are the functions that the planner turns into operators, since no one row gives their value.
var relational = []Function{
	{"explode", generator, "explode(collection)", "A row for each element of an array, as col, or each entry of a map, as key and value."},
	{"explode_outer", generator, "explode_outer(collection)", "As explode, with one row of NULLs if there is no entry."},
	{"posexplode", generator, "posexplode(collection)", "As explode, after the column pos, which counts from 0."},
	{"posexplode_outer", generator, "posexplode_outer(collection)", "As posexplode, with one row of NULLs if there is no entry."},
	{"grouping", "aggregate", "grouping(key)", "1 if the row's grouping set lacks the key, otherwise 0."},
	{"grouping_id", "aggregate", "grouping_id([key, …])", "The grouping of each key as the bits of a number, the first key's the highest."},
}

const generator = "generator"

// IsGenerator reports whether a function, named in lower case, gives rows.
func IsGenerator(name string) bool {
	return slices.ContainsFunc(relational, func(f Function) bool { return f.Name == name && f.Kind == generator })
}
