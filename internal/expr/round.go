package expr

import (
	"math/big"

	"github.com/lakesql/lakesql/internal/table"
)

// division divides by a positive number and rounds in its own way.
type division func(a, b *big.Int) *big.Int

func divideHalfEven(a, b *big.Int) *big.Int {
	quotient, rest := new(big.Int).QuoRem(a, b, new(big.Int))
	if side := rest.Lsh(rest, 1).CmpAbs(b); side > 0 || side == 0 && quotient.Bit(0) == 1 {
		quotient.Add(quotient, big.NewInt(int64(a.Sign())))
	}
	return quotient
}

func divideDown(a, b *big.Int) *big.Int { return new(big.Int).Div(a, b) }

func divideUp(a, b *big.Int) *big.Int {
	quotient := divideDown(new(big.Int).Neg(a), b)
	return quotient.Neg(quotient)
}

// toDigits builds floor or ceil with a number of digits, which work on decimals.
func toDigits(divide division) builder {
	return func(s site, args []Expr) (Expr, error) {
		if digits, ok := AsLiteral(args[1]); kindOf(args[1]) != table.Integer || ok && digits.IsNull() {
			return nil, s.unexpected("an int number of digits", args[1])
		}
		exact := table.DecimalOf(table.MaxPrecision, 18)
		switch kind := kindOf(args[0]); {
		case kind == table.Float:
			exact = table.DecimalOf(14, 7)
		case kind == table.Double:
			exact = table.DecimalOf(30, 15)
		case kind.Numeric():
			exact = asDecimal(args[0].Type())
		}
		return rounding(divide).converting(exact, intType)(s, args)
	}
}
