package data

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
)

const (
	// maxPlaces bounds the digits on each side of the point, as exact sums with 1e999999999 would never end.
	maxPlaces = 400
	// A group gets a tally at minTallied numbers, and uses it until it has maxTallied distinct ones.
	minTallied = 256
	maxTallied = 1 << 14
)

// An accumulator collects the values of one group.
type accumulator struct {
	items, numbers int
	others         map[string]int
	sums           []partialSum

	// The median needs every number. Most columns repeat a few values, which a tally holds in constant memory.
	tally map[uint64]int // by the bits of a float64, which Go looks up faster
	rest  []float64
	large []*big.Rat // those whose whole part a float64 might round
}

// A partialSum adds up the numbers that have one exponent, which takes only integers.
type partialSum struct {
	exponent int
	// The sum is small plus large.
	small int64
	large *big.Int
}

func (p *partialSum) add(d *decimal) {
	const nearOverflow = 1 << 62
	if d.large != nil || p.small > nearOverflow || p.small < -nearOverflow {
		p.large.Add(p.large, d.coefficient())
		return
	}
	p.small += d.small
}

// A value is one JSON value, parsed for an accumulator.
type value struct {
	// other is the type of a value that does not count as a number.
	other string
	decimal
	rounded float64
}

func (v *value) parse(text jsontext.Value) {
	v.other = ""
	if text[0]-'0' > 9 {
		v.other = cmp.Or(rawjson.NonFinite(text), jq.TypeOf(text))
		if v.other != "number" {
			return
		}
		v.other = ""
	}
	v.decimal.parse(text)
	const exactPowers = 22 // of ten in a float64, so that one operation rounds as parsing would
	switch {
	case v.magnitude() > maxPlaces || v.exponent < -maxPlaces:
		v.other = "out of range"
	case v.large != nil || v.exponent > exactPowers || v.exponent < -exactPowers:
		v.rounded, _ = strconv.ParseFloat(string(text), 64)
	case v.exponent < 0:
		v.rounded = float64(v.small) / math.Pow10(-v.exponent)
	default:
		v.rounded = float64(v.small) * math.Pow10(v.exponent)
	}
}

func (s *accumulator) add(v *value) {
	if v.other != "" {
		if s.others == nil {
			s.others = map[string]int{}
		}
		s.others[v.other]++
		return
	}
	s.numbers++
	if s.numbers == minTallied {
		s.tally = map[uint64]int{}
	}
	i := slices.IndexFunc(s.sums, func(p partialSum) bool { return p.exponent == v.exponent })
	if i < 0 {
		i = len(s.sums)
		s.sums = append(s.sums, partialSum{exponent: v.exponent, large: new(big.Int)})
	}
	s.sums[i].add(&v.decimal)
	switch {
	case v.magnitude() > floatDigits:
		s.large = append(s.large, scaled(v.coefficient(), v.exponent))
	case s.tally != nil && len(s.tally) < maxTallied:
		s.tally[math.Float64bits(v.rounded)]++
	default:
		s.rest = append(s.rest, v.rounded)
	}
}

// ranked sorts the numbers and returns a function for the one at a position.
func (s *accumulator) ranked() func(position int) *big.Rat {
	slices.Sort(s.rest)
	slices.SortFunc(s.large, (*big.Rat).Cmp)
	var tallied []float64
	for bits := range s.tally {
		tallied = append(tallied, math.Float64frombits(bits))
	}
	slices.Sort(tallied)
	negative, _ := slices.BinarySearchFunc(s.large, new(big.Rat), (*big.Rat).Cmp)
	small := s.numbers - len(s.large)
	return func(position int) *big.Rat {
		switch {
		case position < negative:
			return s.large[position]
		case position >= negative+small:
			return s.large[position-small]
		}
		// The shortest text of a float is the decimal that it was read from.
		x, _ := new(big.Rat).SetString(strconv.FormatFloat(s.smallAt(position-negative, tallied), 'e', -1, 64))
		return x
	}
}

// smallAt merges the sorted keys of the tally with the sorted rest, up to a position.
func (s *accumulator) smallAt(position int, tallied []float64) float64 {
	for _, f := range tallied {
		before, _ := slices.BinarySearch(s.rest, f)
		if position < before {
			break
		}
		position -= s.tally[math.Float64bits(f)]
		if position < before {
			return f
		}
	}
	return s.rest[position]
}

type aggregates struct {
	Count int `json:"count"`
	// Numbers is given when it is not the count.
	Numbers    *int           `json:"numbers,omitzero"`
	NotNumbers map[string]int `json:"not_numbers,omitzero"`
	Sum        jsontext.Value `json:"sum,omitzero"`
	Min        jsontext.Value `json:"min,omitzero"`
	Max        jsontext.Value `json:"max,omitzero"`
	Mean       jsontext.Value `json:"mean,omitzero"`
	Median     jsontext.Value `json:"median,omitzero"`
}

func (s *accumulator) aggregates() aggregates {
	f := aggregates{Count: s.items, NotNumbers: s.others}
	if s.numbers != s.items || s.others != nil {
		f.Numbers = &s.numbers
	}
	if s.numbers == 0 {
		return f
	}
	sum := new(big.Rat)
	at := s.ranked()
	for _, part := range s.sums {
		sum.Add(sum, scaled(new(big.Int).Add(part.large, big.NewInt(part.small)), part.exponent))
	}
	median := new(big.Rat).Add(at((s.numbers-1)/2), at(s.numbers/2))
	f.Sum = formatNumber(sum)
	f.Min = formatNumber(at(0))
	f.Max = formatNumber(at(s.numbers - 1))
	f.Mean = formatNumber(sum.Quo(sum, big.NewRat(int64(s.numbers), 1)))
	f.Median = formatNumber(median.Quo(median, big.NewRat(2, 1)))
	return f
}
