package data

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// floatDigits is how many digits a float64 always keeps.
const floatDigits = 15

// A decimal is a JSON number as a coefficient × 10^exponent, in the one form that all its spellings share.
type decimal struct {
	// The coefficient ends in no zero. It is small if it has at most floatDigits digits, and else the text large.
	small            int64
	large            []byte
	digits, exponent int
}

// parse sets d to the valid, finite JSON number that text begins with, and returns its length.
func (d *decimal) parse(text []byte) (size int) {
	*d = decimal{}
	zeros := 0 // that follow the digits so far
	isFraction := false
	if text[0] == '-' {
		size++
	}
	for ; size < len(text); size++ {
		c := text[size]
		if c == '.' {
			isFraction = true
			continue
		}
		if c-'0' > 9 {
			break
		}
		if isFraction {
			d.exponent--
		}
		if c == '0' {
			zeros += min(d.digits, 1)
			continue
		}
		d.digits += zeros + 1
		for ; zeros > 0; zeros-- {
			d.small *= 10
		}
		d.small = d.small*10 + int64(c-'0')
	}
	d.exponent += zeros
	if rawjson.At(text, size)|0x20 == 'e' {
		end := rawjson.SkipValue(text, 0)
		written, _ := strconv.ParseInt(string(text[size+1:end]), 10, 32) // clamped when out of range
		d.exponent += int(written)
		size = end
	}
	switch {
	case d.digits == 0:
		d.exponent = 0
	case d.digits > floatDigits:
		d.small = 0
		d.large = []byte(rawjson.SignificantDigits(string(text[:size])))
		if text[0] == '-' {
			d.large = slices.Insert(d.large, 0, '-')
		}
	case text[0] == '-':
		d.small = -d.small
	}
	return size
}

// magnitude is the number of digits before the point; it is negative for zeros after it.
func (d *decimal) magnitude() int { return d.digits + d.exponent }

func (d *decimal) coefficient() *big.Int {
	z := big.NewInt(d.small)
	if d.large != nil {
		z.SetString(string(d.large), 10)
	}
	return z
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
