package data

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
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

func TestDiffReadsAgainWhatItCouldNotKeep(t *testing.T) {
	lines := slices.Collect(strings.Lines(records(6000, `{"id":%d,"v":1,"pad":"`+strings.Repeat("x", maxCopiedBytes/1000)+`"}`)))
	old := strings.Join(lines, "")
	lines[2000] = `{"id":2000}` + "\n"
	lines[2500] = `{"id":-1}` + "\n"
	slices.Reverse(lines)
	b := newBench(t, "a.jsonl", old, "b.jsonl", strings.Join(lines, ""))
	b.expect("json_diff", `{"file_a":"a.jsonl","file_b":"b.jsonl","key":".id"}`,
		`{"counts":{"a":6000,"b":6000,"added":1,"removed":1,"changed":1,"unchanged":5998},"added":[{"key":-1,"item":{"id":-1}}],`+
			`"removed":[{"key":2500,"item":{"id":2500,…*"changed":[{"key":2000,"count":2,"changes":[{"path":".v","a":1},…*`)
}

func TestDiffPairsTheNthItemsOfEachKey(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var rows [2][]jq.Row
		var byKey [2][8][]string
		for file := range rows {
			for range random.IntN(12) {
				key := random.IntN(8)
				value := strconv.Itoa(random.IntN(2))
				byKey[file][key] = append(byKey[file][key], value)
				rows[file] = append(rows[file], jq.Row{Value: []byte(value), Columns: [][]jsontext.Value{{[]byte(strconv.Itoa(key))}}})
			}
		}
		want := diffCounts{A: len(rows[0]), B: len(rows[1])}
		for key, a := range byKey[0] {
			b := byKey[1][key]
			want.Removed += max(len(a)-len(b), 0)
			want.Added += max(len(b)-len(a), 0)
			want.Repeated += max(len(a)-1, 0) + max(len(b)-1, 0)
			for i := range min(len(a), len(b)) {
				if a[i] == b[i] {
					want.Unchanged++
				} else {
					want.Changed++
				}
			}
		}
		c := newComparison(20)
		nextOld, stop := iter.Pull(slices.Values(rows[0]))
		for _, row := range rows[1] {
			c.addNew(row, nextOld)
		}
		c.addRemainingOld(nextOld)
		stop()
		if got := c.counts(); got != want {
			t.Fatalf("%v: got %+v, want %+v", byKey, got, want)
		}
		for a, b := range c.shownChanges {
			if was, is := c.old.copies[a], c.new.copies[b]; string(was.Key) != string(is.Key) || string(was.Item) == string(is.Item) {
				t.Fatalf("%v: %s is shown as changed to %s", byKey, was, is)
			}
		}
	}
}
