package data

import (
	"fmt"
	"strings"
	"testing"
)

// members joins n numbered members or items.
func members(n int, format string) string {
	return strings.ReplaceAll(strings.TrimSpace(records(n, format)), "\n", ",")
}

func TestSchema(t *testing.T) {
	b := newBench(t, "orders.jsonl", orders, "doc.json", `{"meta":{"by":{"name":"x"}},"rows":[[1,2,3],[null],[true]]}`)
	b.expect("json_schema", `{"file":"orders.jsonl"}`, `$ array of 4
$[*] object
$[*].id number
$[*].status string
$[*].total number|string
$[*].tags array of 0 to 2
$[*].tags[*] string
$[*]["ship to"] object (in 1 of 4)
$[*]["ship to"].city string`)
	b.expect("json_schema", `{"file":"doc.json","depth":1,"sample":2}`, `$ object
$.meta object (folded)
$.rows array of 3 (first 2 examined)
$.rows[*] array of 1 to 3 (first 2 examined)
$.rows[*][*] number|null`+foldedAdvice)
}

func TestSchemaOfAPath(t *testing.T) {
	b := newBench(t, "orders.jsonl", orders, "doc.json", `{"meta":{"by":{"name":"x"}},"rows":[[1,2,3],[null],[true]]}`)
	b.expect("json_schema", `{"file":"doc.json","path":"meta.by"}`, "$.meta.by object\n$.meta.by.name string")
	b.expect("json_schema", `{"file":"doc.json","path":".rows[][0]","sample":2}`, "$.rows[*][0] null|number (first 2 examined)")
	b.expect("json_schema", `{"file":"orders.jsonl","path":"$[*]['ship to']","sample":1}`, `$[*]["ship to"] object`+"\n…*city string")
	b.expect("json_schema", `{"file":"orders.jsonl","path":"$[2].total"}`, "$[2].total string")
	b.expect("json_schema", `{"file":"doc.json","path":"$.nope"}`, "error: path: doc.json has nothing at $.nope…*")
	b.expect("json_schema", `{"file":"doc.json","path":"$.rows | length"}`, "error: path: it takes keys…*")
}

func TestSchemaTellsMapsFromRecords(t *testing.T) {
	for name, c := range map[string][2]string{
		"keys that look like data": {
			`{"days":{"2024-01-01":1,"2024-01-02":2,"2024-01-03":3}}`,
			`$ object` + "\n" + `$.days object (map of 3 keys, such as "2024-01-01", "2024-01-02", "2024-01-03")` + "\n$.days.* number",
		},
		"objects that are alike": {
			`[{"in":{` + members(9, `"k%d":{"a":1,"b":""}`) + `},"z":1}]`,
			`…*$[*].in object (map of 9 keys, such as "k0", "k1", "k2")` + "\n$[*].in.* object\n$[*].in.*.a number\n$[*].in.*.b string\n$[*].z number",
		},
		"keys that rarely recur": {
			`[` + members(20, `{"stock":{"k%d":1}}`) + `]`,
			`…*$[*].stock object (map of 1 key, such as "k0", "k1", "k2")` + "\n$[*].stock.* number",
		},
		"named fields beside the keys": {
			`[{"name":"a",` + members(60, `"19%02d":1`) + `},{"name":"b","1900":2}]`,
			`…*$[*] object (map of 2 to 61 keys, such as "1900", "1901", "1902", and named fields)` + "\n$[*].name string\n$[*].* number",
		},
		"a named field after a long map": {
			`{` + members(5000, `"k%d":1`) + `,"meta":{"v":1}}`,
			`$ object (map of 5001 keys, …*; first 1000 examined)` + "\n$.meta object\n$.meta.v number\n$.* number",
		},
		"names among ids": {
			`{"head":{"a":1},` + members(100, `"%04d":{"a":1}`) + `,"tail":{"v":1}}`,
			"…*\n$.head object\n$.head.a number\n$.tail object\n$.tail.v number\n$.* object\n$.*.a number",
		},
		"a map at the top has all its keys listed": {
			`{` + members(20, `"k%d":{"a":1}`) + `}`,
			`$ object (map of 20 keys, such as "k0", …*"k19")` + "\n$.* object\n$.*.a number",
		},
		"a wide table": {
			`[{` + members(300, `"c%d":1`) + `},{` + members(300, `"c%d":2`) + `}]`,
			"$ array of 2\n$[*] object\n$[*].c0 number\n…*$[*].c299 number",
		},
		"the optional fields of a log": {
			`[` + members(40, `{"time":1,"f%d":""}`) + `]`,
			"…*$[*].time number\n$[*].f0 string (in 1 of 40)\n…*$[*].f39 string (in 1 of 40)",
		},
		"percentiles": {`{"p50":1,"p90":2,"p99":3}`, "$ object\n$.p50 number\n$.p90 number\n$.p99 number"},
	} {
		t.Run(name, func(t *testing.T) { newBench(t, "a.json", c[0]).expect("json_schema", `{"file":"a.json"}`, c[1]) })
	}
}

func TestSchemaIsCutByDepth(t *testing.T) {
	wide := members(300, `"column_%d":1`)
	record := fmt.Sprintf(`{"wide":{%s},"small":{"inner":{"n":1}},"last":true}`, wide)
	b := newBench(t, "a.jsonl", record+"\n"+record)
	short := "$ array of 2\n$[*] object\n$[*].wide object (folded)\n$[*].small object\n$[*].small.inner object\n$[*].small.inner.n number\n" +
		"$[*].last boolean" + foldedAdvice
	b.expect("json_schema", `{"file":"a.jsonl"}`, short)
	b.expect("json_schema", `{"file":"a.jsonl","path":"$[*].wide"}`, "…*$[*].wide.column_299 number")
	b.expect("json_schema", `{"file":"a.jsonl","depth":3}`, "…*$[*].wide.column_299 number\n…*$[*].last boolean")
	b.budget = 2000
	b.expect("json_schema", `{"file":"a.jsonl","depth":3}`, short)
	b.expect("json_schema", `{"file":"a.jsonl","path":"$[*].wide"}`, "…*more paths (301 in all)…*")
}
