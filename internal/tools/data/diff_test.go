package data

import (
	"strings"
	"testing"
)

func TestDiffByKey(t *testing.T) {
	b := newBench(t,
		"a.jsonl", `{"id":1,"n":1.0,"s":"é"}
			{"id":9007199254740993,"n":1,"to":{"city":"Lyon"},"tags":[1,2]}
			{"id":3}`,
		"b.json", `[{"id":9007199254740992}, {"id":9007199254740993,"n":1,"to":{"city":null},"tags":[1],"a b":0}, {"s":"\u00e9", "n":1, "id":1}]`)
	b.expect("json_diff", `{"file_a":"a.jsonl","file_b":"b.json","key":".id"}`,
		`{"counts":{"a":3,"b":3,"added":1,"removed":1,"changed":1,"unchanged":1},`+
			`"added":[{"key":9007199254740992,"item":{"id":9007199254740992}}],"removed":[{"key":3,"item":{"id":3}}],`+
			`"changed":[{"key":9007199254740993,"count":3,"changes":[{"path":".to.city","a":"Lyon","b":null},{"path":".tags[1]","a":2},{"path":".[\"a b\"]","b":0}]}]}`)
	b.expect("json_diff", `{"file_a":"a.jsonl","file_b":"b.json","key":".id","limit":0}`, `{"counts":{…*"unchanged":1},"note":"Each list shows at most 0…*`)
	b.expect("json_diff", `{"file_a":"a.jsonl","file_b":"b.json","key":".ID"}`, `error: key: no item has .ID…*`)
	b.expect("json_diff", `{"file_a":"a.jsonl","file_b":"c.json"}`, `error: c.json: no such file…*`)
}

func TestDiffWithoutKey(t *testing.T) {
	b := newBench(t, "a.json", `{"v":1,"rows":[[1,2],3]}`, "b.json", `{"v":2,"rows":[[2,1],3,4]}`)
	b.expect("json_diff", `{"file_a":"a.json","file_b":"b.json","limit":1}`, `…*"changed":[{"key":0,"count":4,"changes":[{"path":".v","a":1,"b":2}]}],"note":…*`)
	b.expect("json_diff", `{"file_a":"a.json","file_b":"b.json","expr":"$.rows"}`, `{"counts":{"a":2,"b":3,"added":1,"removed":0,"changed":1,"unchanged":1},"added":[{"key":2,"item":4}],…*`)
}

func TestDiffShowsItemsFromAnywhereInTheOldFile(t *testing.T) {
	const n = 30_000
	old := records(n, `{"id":%d,"v":1}`)
	edited := strings.NewReplacer(`{"id":7,"v":1}`, `{"id":7,"v":2}`, `{"id":29998,"v":1}`, "").Replace(old)
	b := newBench(t, "a.jsonl", old, "b.jsonl", edited)
	b.expect("json_diff", `{"file_a":"a.jsonl","file_b":"b.jsonl","key":".id"}`, `…*"removed":[{"key":29998,…*"changed":[{"key":7,…*`)
	b.expect("json_diff", `{"file_a":"b.jsonl","file_b":"a.jsonl","key":".id"}`, `…*"added":[{"key":29998,…*"changed":[{"key":7,…*`)
}

func TestDiffMatchesRepeatedKeysInOrder(t *testing.T) {
	b := newBench(t, "a.json", `[{"k":1,"v":1},{"k":1,"v":2},{"k":1,"v":3},{}]`, "b.json", `[{"k":1,"v":1},{"k":1,"v":5},{}]`)
	b.expect("json_diff", `{"file_a":"a.json","file_b":"b.json","key":".k"}`,
		`{"counts":{"a":4,"b":3,"added":0,"removed":1,"changed":1,"unchanged":2,"repeated_keys":3,"without_key":2},"removed":[{"key":1,"item":{"k":1,"v":3}}],…*`)
	b.expect("json_diff", `{"file_a":"a.json","file_b":"b.json","key":".k, .v"}`, `…*"added":[{"key":[1,5],…*`)
}
