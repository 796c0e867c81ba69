package data

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestStat(t *testing.T) {
	b := newBench(t, "orders.jsonl", orders, "doc.json", `{"orders":[{"n":[1,2]},{"n":[6]}]}`)
	b.expect("json_stat", `{"file":"orders.jsonl"}`, `{"count":4}`)
	b.expect("json_stat", `{"file":"orders.jsonl","value":".total","group_by":".status"}`,
		`{"count":4,"numbers":3,"not_numbers":{"string":1},"sum":10.3,"min":0.1,"max":10,"mean":3.433333333333333,"median":0.2,"group_count":2,"groups":[`+
			`{"key":"open","count":3,"numbers":2,"not_numbers":{"string":1},"sum":10.1,"min":0.1,"max":10,"mean":5.05,"median":5.05},`+
			`{"key":"paid","count":1,"sum":0.2,"min":0.2,"max":0.2,"mean":0.2,"median":0.2}]}`)
	b.expect("json_stat", `{"file":"orders.jsonl","group_by":".tags[]"}`,
		`{"count":4,"group_count":3,"groups":[{"key":"a","count":2},{"key":null,"count":2},{"key":"b","count":1}]}`)
	b.expect("json_stat", `{"file":"orders.jsonl","value":".totl"}`, `{"count":4,"numbers":0,"not_numbers":{"null":4},"note":"No item has a number at .totl…*`)
	b.expect("json_stat", `{"file":"orders.jsonl","value":"id","group_by":"type"}`, `{"count":4,"sum":10,…*"groups":[{"key":null,…*`)
	b.expect("json_stat", `{"file":"orders.jsonl","expr":"$[*] | select(.id > 9)","value":".total"}`, `{"count":0}`)
	b.expect("json_stat", `{"file":"doc.json","expr":"$.orders","value":".n[]"}`, `{"count":2,"numbers":3,"sum":9,"min":1,"max":6,"mean":3,"median":2}`)
	b.expect("json_stat", `{"file":"doc.json","value":".n["}`, `error: value: invalid jq expression…*`)
}

func TestStatIsExact(t *testing.T) {
	for numbers, want := range map[string]string{
		`9007199254740993, 9007199254740995`:           `"sum":18014398509481988,"min":9007199254740993,"max":9007199254740995,"mean":9007199254740994,"median":9007199254740994}`,
		`9223372036854775807, 1, -1e20`:                `"sum":-90776627963145224192,"min":-100000000000000000000,"max":9223372036854775807,"mean":-30258875987715074730.6667,"median":1}`,
		`0.1, 0.20, 1.5E-1, -0.0, 1e2, -0.0050`:        `"sum":100.445,"min":-0.005,"max":100,…*"median":0.125}`,
		strings.Repeat(`999999999999999,`, 9999) + `1`: `"sum":9998999999999990002,…*`,
		`1, 1e999999999999, 1e-999`:                    `"not_numbers":{"out of range":2},"sum":1,…*`,
	} {
		newBench(t, "n.json", "["+numbers+"]").expect("json_stat", `{"file":"n.json"}`, "…*"+want)
	}
}

func TestNaNAndInfinity(t *testing.T) {
	const lines = `{"n":10,"x":NaN,"s":"NaN"}
		{"n":5,"x":1}
		{"n":1,"x":Infinity}
		{"n":2,"x":-Infinity}`
	b := newBench(t, "a.jsonl", lines, "lines.json", lines, "array.json", "["+strings.ReplaceAll(lines, "\n", ",\n")+"]",
		"b.json", `[{"n":10,"x":null,"s":"NaN"},{"n":5,"x":1,"y":NaN},{"n":1,"x":-Infinity},{"x":-Infinity,"n":2}]`,
		"broken.jsonl", "[NaN]\n[NaN,tru]\n[Inf]\n[-NaN]\n")
	for _, name := range []string{"a.jsonl", "lines.json", "array.json"} {
		file := fmt.Sprintf(`{"file":%q,`, name)
		const finite = `{"count":4,"numbers":1,"not_numbers":{"-Infinity":1,"Infinity":1,"NaN":1},"sum":`
		b.expect("json_stat", file+`"value":".n"}`, `{"count":4,"sum":18,…*`)
		b.expect("json_stat", file+`"value":".x"}`, finite+`1,"min":1,"max":1,"mean":1,"median":1}`)
		b.expect("json_stat", file+`"value":".x * .n"}`, finite+`5,…*`)
		b.expect("json_stat", file+`"group_by":".x"}`, `…*[{"key":"NaN","count":1},{"key":1,"count":1},{"key":"Infinity","count":1},{"key":"-Infinity","count":1}]}`)
		b.expect("json_query", file+`"expr":"$[*] | select(.x | isnan)"}`, `…*[{"n":10,"x":null,"s":"NaN"}],"note":"As in jq…*`)
		b.expect("json_query", file+`"expr":"$[*].x | select(. > 1)"}`, `…*[1.7976931348623157e+308],"note":"As in jq…*`)
		b.expect("json_query", file+`"expr":"map(.x + 1) | add"}`, `…*[null],"note":"As in jq…*`)
		b.expect("json_query", file+`"expr":"$[0].s"}`, `…*["NaN"]}`)
		b.expect("json_schema", file+`"depth":1}`, "…*$[*].x number\n…*")
		b.expect("json_diff", `{"file_b":"b.json","file_a":"`+name+`"}`, `…*"changed":3,"unchanged":1}…*`+
			`{"path":".x","a":"NaN","b":null}…*{"path":".y","b":"NaN"}…*{"path":".x","a":"Infinity","b":"-Infinity"}]}]}`)
	}
	b.expect("json_stat", `{"file":"broken.jsonl"}`, `{"count":1,"broken_lines":{"count":3,"first":["line 2: invalid character ']' in literal true…*`)
}

func TestMedianOfManyDistinctNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, spread := range []int{5, 2 * maxTallied, 1e9} {
		numbers := make([]int, 3*maxTallied+1)
		for i := range numbers {
			numbers[i] = random.IntN(spread)
		}
		b := newBench(t, "n.json", strings.ReplaceAll(fmt.Sprint(numbers), " ", ","))
		slices.Sort(numbers)
		b.expect("json_stat", `{"file":"n.json"}`, fmt.Sprintf(`…*"min":%d,"max":%d,…*"median":%d}`, numbers[0], numbers[len(numbers)-1], numbers[len(numbers)/2]))
	}
}
