package spark

import "testing"

func TestArgumentsThatSparkParsesAreReprinted(t *testing.T) {
	for _, c := range []struct{ parameter, given, want string }{
		{"where", `p = "${env:HOME}" -- note`, "`p` = '$\\{env:HOME}'"},
		{"sort_order", "bucket(4, id) DESC, days(ts) /* note */, s.n NULLS LAST", "bucket(4, `id`) DESC NULLS LAST, days(`ts`) ASC NULLS FIRST, `s`.`n` ASC NULLS LAST"},
		{"sort_order", "ZORDER(id, `a b`)", "zorder(`id`, `a b`)"},
		{"strategy", "sort", "sort"},
	} {
		if got, err := reprinted(c.parameter, c.given); err != nil || got != c.want {
			t.Errorf("%s => %s is sent as %s, not %s: %v", c.parameter, c.given, got, c.want, err)
		}
	}
}
