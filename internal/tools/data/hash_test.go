package data

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestHashIsTheSameOnlyForEqualValues(t *testing.T) {
	// Each group spells one value.
	groups := [][]string{
		{"0", "-0.0", "0e5"}, {"1", "1.0", "10e-1"}, {"-1"}, {"10", "1e1"}, {"0.1"}, {`"1"`}, {"12345678"}, {"123456780"},
		{"NaN"}, {"Infinity"}, {"-Infinity"}, {`"NaN"`}, {"null"}, {"true"}, {"false"}, {`"\u0000"`}, {`"\u0000\u0000"`},
		{"[]", "[ ]"}, {"{}", "{ }"}, {"[[]]"}, {"[1,2]", "[ 1 , 2 ]"}, {"[2,1]"}, {"[[1],2]"}, {"[1,[2]]"},
		{`{"a":1,"b":2}`, `{ "b" : 2, "\u0061" : 1 }`}, {`{"a":2,"b":1}`}, {`{"a":"b"}`}, {`{"b":"a"}`},
		{`"¢ܐ"`, `"\u00a2\u0710"`}, // The bytes A2 and DC are a quote and a backslash but for their top bit.
	}
	for n := range 20 {
		text := strings.Repeat("x", n)
		groups = append(groups, []string{`"` + text + `"`}, []string{`"` + text + `é/"`, `"` + text + `\u00e9\/"`})
	}
	h := newHasher()
	seen := map[uint64]int{}
	for i, group := range groups {
		for _, spelling := range group {
			sum := h.sum(jsontext.Value(spelling))
			if first, known := seen[sum]; known && first != i || sum != h.sum(jsontext.Value(group[0])) {
				t.Errorf("%s hashes like %s, or unlike %s", spelling, groups[first][0], group[0])
			}
			seen[sum] = i
			// A string at the very end of a text is read by other code than one with more behind it.
			if tight, loose := fmt.Sprintf("[%s]", spelling), fmt.Sprintf("[%s         ]", spelling); h.sum([]byte(tight)) != h.sum([]byte(loose)) {
				t.Errorf("space after %s changes its hash", spelling)
			}
		}
	}
}
