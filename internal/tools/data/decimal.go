package data

import (
	"math/big"
	"strconv"
)

// A decimal is a JSON number as digits × 10^exponent, in the one form that all its spellings share.
type decimal struct {
	negative bool
	digits   []byte // with no zeros at either end; none for 0
	exponent int
}

// parseDecimal reads a valid JSON number, and keeps its digits in room if they fit.
func parseDecimal(number, room []byte) decimal {
	digits := room[:0]
	exponent := 0
	fraction := false
	for i, c := range number {
		if c == 'e' || c == 'E' {
			written, _ := strconv.ParseInt(string(number[i+1:]), 10, 32) // clamped when out of range
			exponent += int(written)
			break
		}
		if fraction {
			exponent--
		}
		fraction = fraction || c == '.'
		if c > '0' || c == '0' && len(digits) > 0 {
			digits = append(digits, c)
		}
	}
	if len(digits) == 0 {
		return decimal{digits: digits}
	}
	for digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
		exponent++
	}
	return decimal{negative: number[0] == '-', digits: digits, exponent: exponent}
}

// magnitude is the number of digits before the point; it is negative for zeros after it.
func (d *decimal) magnitude() int { return len(d.digits) + d.exponent }

// coefficient sets z to the digits with their sign.
func (d *decimal) coefficient(z *big.Int) {
	const int64Digits = 18
	if len(d.digits) > int64Digits {
		z.SetString(string(d.digits), 10)
	} else {
		n := int64(0)
		for _, c := range d.digits {
			n = n*10 + int64(c-'0')
		}
		z.SetInt64(n)
	}
	if d.negative {
		z.Neg(z)
	}
}

// scaled returns coefficient × 10^exponent.
func scaled(coefficient *big.Int, exponent int) *big.Rat {
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(exponent, -exponent))), nil)
	if exponent < 0 {
		return new(big.Rat).SetFrac(coefficient, power)
	}
	return new(big.Rat).SetInt(power.Mul(power, coefficient))
}

// formatNumber writes x exactly if it is a finite decimal, and otherwise to at least 16 digits.
func formatNumber(x *big.Rat) []byte {
	if places, exact := x.FloatPrec(); exact {
		return []byte(x.FloatString(places))
	}
	if f, _ := x.Float64(); -1e12 < f && f < 1e12 {
		return strconv.AppendFloat(nil, f, 'f', -1, 64)
	}
	return []byte(x.FloatString(4))
}
