package expr

// AsEquality returns the two sides of = or <=>, which are of one type.
func AsEquality(e Expr) (left, right Expr, nullSafe, ok bool) {
	c, ok := e.(*call)
	if !ok || c.name != "=" && c.name != "<=>" || !c.args[0].Type().Equal(c.args[1].Type()) {
		return nil, nil, false, false
	}
	return c.args[0], c.args[1], c.name == "<=>", true
}
