package data

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tool/tooltest"
)

const orders = `{"id":1,"status":"open","total":0.1,"tags":["a","b"]}
{"id":2,"status":"paid","total":0.2,"tags":["a"],"ship to":{"city":"Malmö"}}
{"id":3,"status":"\u006fpen","total":"n/a","tags":[]}
{"id":4,"status":"open","total":10,"tags":[]}
`

// A bench is a folder with the tools rooted at it.
type bench struct {
	*testing.T
	dir        string
	collection library.Collection
	limits     worker.Limits
	budget     tool.Budget
	// tools keep their worker between calls. A test that changes the collection or the limits sets them to nil.
	tools []tool.Tool
}

// newBench takes pairs of a path and its content.
func newBench(t *testing.T, files ...string) *bench {
	dir := t.TempDir()
	fixture.Fill(t, dir, files...)
	return &bench{T: t, dir: dir, collection: library.FolderCollection(dir), limits: worker.Limits{Time: time.Minute, Memory: 512 << 20}}
}

func (b *bench) call(name, arguments string) string {
	if b.tools == nil {
		b.tools = Tools(b.collection, b.limits, 4)
	}
	return tooltest.Client{TB: b.T, Tools: b.tools, Request: tool.Request{Budget: b.budget}}.Call(name + " " + arguments)
}

// expect compares an answer with want, in which "…*" stands for any text.
func (b *bench) expect(name, arguments, want string) {
	b.Helper()
	pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), `…\*`, ".*") + "$"
	if got := b.call(name, arguments); !regexp.MustCompile(pattern).MatchString(got) {
		b.Errorf("%s %s\n got %.2000s\nwant %s", name, arguments, got, want)
	}
}

func records(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestListAndConfinement(t *testing.T) {
	b := newBench(t, "secret.json", "1", "in/a.JSON", "[1]", "in/sub/b.ndjson", orders, "in/.env.json", "1", "in/.aws/c.json", "1", "in/notes.txt", "1")
	b.collection = library.FolderCollection(filepath.Join(b.dir, "in"))
	b.expect("list_data_files", `{}`, "Data files (.json, .jsonl, .ndjson): 2\na.JSON (3 B)\nsub/b.ndjson (232 B)")
	for file, want := range map[string]string{
		"./sub/../a.JSON":                    `{"count":1,…*`,
		filepath.Join(b.dir, "in", "a.JSON"): `{"count":1,…*`,
		filepath.Join(b.dir, "secret.json"):  "error: …*outside the data folder…*",
		"../secret.json":                     "error: …*outside the data folder…*",
		".env.json":                          "error: …*hidden…*",
		"sub/../.aws/c.json":                 "error: …*hidden…*",
		"notes.txt":                          "error: notes.txt: not a .json…*",
		"sub/c.ndjson":                       "error: sub/c.ndjson: no such file; closest: sub/b.ndjson",
	} {
		b.expect("json_query", fmt.Sprintf(`{"file":%q}`, file), want)
	}
	if err := os.Symlink(filepath.Join("..", "secret.json"), filepath.Join(b.dir, "in", "link.json")); err == nil {
		b.expect("json_query", `{"file":"link.json","expr":"."}`, "error: link.json: …*escapes…*")
	}
}

func TestListPages(t *testing.T) {
	var files []string
	for i := range 250 {
		files = append(files, fmt.Sprintf("day/%03d.json", i), "1")
	}
	b := newBench(t, files...)
	b.expect("list_data_files", `{}`, "Data files…*day/249.json (1 B)")
	b.budget = tool.DefaultBudget
	b.expect("list_data_files", `{}`, "# showing 100 of 250 — use filter, or …*100 for more\n…*day/099.json (1 B)")
	b.expect("list_data_files", `{"offset":248}`, "# showing 2 of 250, after the first 248\n…*: 250\nday/248.json (1 B)\nday/249.json (1 B)")
	b.expect("list_data_files", `{"filter":"DAY/12","limit":1}`, "# showing 1 of 10 …*: 250, and 10 with …*\nday/120.json (1 B)")
	b.expect("list_data_files", `{"filter":"night"}`, `…*: 250, and 0 with "night" in the path`)
	b.expect("list_data_files", `{"offset":250}`, "error: …*past the end…*")
}

func TestSeveralFolders(t *testing.T) {
	b := newBench(t, "one/a.json", "[1]", "two/a.json", "[2]", "two/b.json", "[3]")
	b.collection.Libraries[0].Folders = nil
	for _, name := range []string{"gone", "one", "two"} {
		b.collection.Libraries[0].Folders = append(b.collection.Libraries[0].Folders, library.FolderCollection(filepath.Join(b.dir, name)).Libraries[0].Folders...)
	}
	b.expect("list_data_files", `{}`, "…*: 2\na.json (3 B)\nb.json (3 B)\nwarning: …*gone is unavailable…*")
	b.expect("json_query", `{"file":"a.json"}`, `…*"results":[1]}`)
	b.expect("json_query", `{"file":"b.json"}`, `…*"results":[3]}`)
}

func TestWorkingCollection(t *testing.T) {
	b := newBench(t, "me/project/a.json", "1")
	home := filepath.Join(b.dir, "me")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for dir, on := range map[string]bool{filepath.Join(home, "project"): true, home: false, b.dir: true, string(filepath.Separator): false} {
		t.Chdir(dir)
		if collection, err := WorkingCollection(); (err == nil) != on || on && collection.Named {
			t.Errorf("in %s: %+v, %v", dir, collection, err)
		}
	}
	t.Setenv("HOME", "")
	t.Chdir(string(filepath.Separator))
	if _, err := WorkingCollection(); err == nil {
		t.Error("with no home folder, the root is served")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(orders)
	files := []string{
		"bom.jsonl", "\ufeff" + orders,
		"utf16.ndjson", utf16,
		"CRLF.JSONL", "\r\n" + strings.ReplaceAll(orders, "\n", " \r\n\r\n"),
		"cr.jsonl", strings.ReplaceAll(orders, "\n", "\r"),
		"lines.json", orders,
		"array.jsonl", "[" + strings.ReplaceAll(strings.TrimSpace(orders), "\n", ",\n") + "]",
		"array.json", "\ufeff[\r\n" + strings.ReplaceAll(strings.TrimSpace(orders), "\n", ",\r\n") + "\r\n]",
	}
	b := newBench(t, files...)
	for pair := range slices.Chunk(files, 2) {
		b.expect("json_query", `{"file":"`+pair[0]+`","expr":"$[*]['ship to'].city"}`, `{"count":4,"showing":4,"results":[null,"Malmö",null,null]}`)
	}
}

func TestConcatenatedValuesActAsAnArray(t *testing.T) {
	indented := func(n, padding int) string {
		return fmt.Sprintf("{\n  \"pad\": %q,\n  \"n\": [\n    %d\n  ]\n}", strings.Repeat("x", padding), n)
	}
	for form, text := range map[string]string{
		"indented":          indented(1, 0) + "\n" + indented(2, 0) + "\n",
		"touching":          indented(1, 0) + indented(2, 0),
		"on one line":       `{"n":[1]}{"n":[2]}`,
		"first on one line": `{"n":[1]}` + "\n" + indented(2, 0),
		"a missing break":   "\n" + `{"n":[1]} {"n":[2]}` + "\n",
		"long first value":  indented(1, 2<<20) + indented(2, 0),
		"long first line":   strings.ReplaceAll(indented(1, 200<<10), "\n", "") + "\n" + `{"n":[2]}`,
	} {
		t.Run(form, func(t *testing.T) {
			b := newBench(t, "a.json", text, "a.jsonl", text)
			for _, file := range []string{`{"file":"a.json"`, `{"file":"a.jsonl"`} {
				b.expect("json_stat", file+`,"value":".n[]"}`, `{"count":2,"sum":3,…*"median":1.5}`)
				b.expect("json_query", file+`,"expr":"$[*].n"}`, `…*"results":[[1],[2]]}`)
				b.expect("json_query", file+`,"expr":"$[1].n[0]"}`, `…*"results":[2]}`)
				b.expect("json_query", file+`,"expr":"first(.[] | type)"}`, `…*"results":["object"]}`)
				b.expect("json_query", file+`,"expr":"$.n"}`, `error: …*act as one array…*`)
				b.expect("json_schema", file+`}`, "$ array of 2\n…*")
			}
			b.expect("json_diff", `{"file_a":"a.json","file_b":"a.jsonl"}`, `{"counts":{"a":2,"b":2,…*"unchanged":2}}`)
		})
	}
	b := newBench(t, "pages.json", "["+strings.Repeat("1,", 1<<20)+"1][2]", "cut.json", indented(1, 0)+indented(2, 0)+"\n{\n",
		"date.json", "2024-12", "log.jsonl", "{}\n{}{}\n{}{\n{}")
	b.expect("json_query", `{"file":"pages.json","expr":".[1]"}`, `…*"results":[[2]]}`)
	b.expect("json_query", `{"file":"cut.json"}`, `error: cut.json: line 13: invalid JSON: the text ends before…*`)
	b.expect("json_query", `{"file":"date.json","expr":"."}`, `error: date.json: line 1: invalid JSON: more text follows the value`)
	b.expect("json_stat", `{"file":"log.jsonl"}`, `{"count":4,"broken_lines":{"count":1,"first":["line 3: the text ends before…*`)
}

func TestBrokenLinesShowInEveryAnswer(t *testing.T) {
	b := newBench(t, "a.jsonl", "{\"n\":1}\n\n{\"n\":\n{\"n\":2}\n")
	for name, arguments := range map[string]string{
		"json_schema": `{"file":"a.jsonl"}`,
		"json_query":  `{"file":"a.jsonl"}`,
		"json_stat":   `{"file":"a.jsonl","value":".n"}`,
		"json_diff":   `{"file_a":"a.jsonl","file_b":"a.jsonl"}`,
	} {
		b.expect(name, arguments, "…*line 3: the text ends before the value is complete…*")
	}
}

func TestQuery(t *testing.T) {
	b := newBench(t, "orders.jsonl", orders)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"$[*] | select(.status == \"open\") | {total, id}","limit":2}`,
		`{"count":3,"showing":2,"results":[{"total":0.1,"id":1},{"total":"n/a","id":3}],"note":"Raise limit…*"}`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"$[1].status","max_string":2}`, `…*["pa… (4 characters in all)"],"note":"Raise max_string…*`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"group_by(.status) | map(length)"}`, `{"count":1,"showing":1,"results":[[3,1]]}`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"$[*] | select(.id > 9)"}`, `{"count":0,"showing":0,"results":[]}`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"$[*].total | . + 1"}`, `error: orders.jsonl: line 3: cannot add: string ("n/a") and number (1)`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"select(.id > 1)"}`, `error: …*begin with $[*] |…*`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"nope"}`, `error: expr: invalid jq expression: function not defined: nope/0`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":"$[0].tags","limit":1}`, `{"count":2,"showing":1,"results":["a"],…*`)
	b.expect("json_query", `{"file":"orders.jsonl","expr":".[0].tags"}`, `{"count":1,"showing":1,"results":[["a","b"]]}`)
	b.limits.Memory = 4 << 20
	b.tools = nil
	fixture.Fill(t, b.dir, "ids.jsonl", records(200_000, `{"id":%d}`))
	b.expect("json_stat", `{"file":"ids.jsonl","group_by":".id"}`, `error: …*memory limit of 4 MB (--data-memory-mb)…*`)
	b.limits.Time = time.Millisecond
	b.tools = nil
	b.expect("json_query", `{"file":"orders.jsonl","expr":"last(range(1e12))"}`, `error: …*time limit of 1ms (--data-timeout)`)
}

func TestPathsStreamHoweverTheyAreWritten(t *testing.T) {
	lines := records(40_000, `{"id":%d,"note":"`+strings.Repeat("x", 500)+`"}`)
	orders := "[" + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",") + "]"
	b := newBench(t, "a.jsonl", lines, "a.json", `{"a":{"orders":`+orders+`,"n":7},"z":true}`)
	b.limits.Memory = int64(len(orders))
	b.budget = 4000
	const listed = `{"count":40000,"showing":1,"results":[{"id":0,…*"note":"The array is too large…*`
	const abridged = `…*"orders":[{"id":0,…*more items (40000 in all)"],"n":7}…*"note":"Shortened…*`
	for expr, want := range map[string]string{
		`.a.orders`:              listed,
		`.["a"] | .orders?`:      listed,
		`.a.orders[0:]`:          listed,
		`.a.orders | length`:     `…*[40000]}`,
		`.a.orders | last | .id`: `…*[39999]}`,
		`.a[]`:                   `{"count":2,…*more items (40000 in all)"]],…*`,
		`.a`:                     abridged,
		`.`:                      abridged,
		`$`:                      abridged,
		``:                       abridged,
	} {
		b.expect("json_query", fmt.Sprintf(`{"file":"a.json","expr":%q,"limit":1}`, expr), want)
	}
	b.expect("json_query", `{"file":"a.jsonl","expr":".","limit":1}`, listed)
	b.expect("json_stat", `{"file":"a.json"}`, `{"count":1}`)
	b.expect("json_stat", `{"file":"a.json","expr":".a.orders","value":".id"}`, `{"count":40000,"sum":799980000,…*`)
	b.expect("json_stat", `{"file":"a.json","expr":".a","value":".orders[].id","group_by":".n"}`, `…*[{"key":7,"count":1,"numbers":40000,"sum":799980000,…*`)
	b.expect("json_diff", `{"file_a":"a.json","file_b":"a.json","expr":".a.orders"}`, `…*"unchanged":40000}}`)
}

func TestOnlyRealNotesAddToACount(t *testing.T) {
	items := strings.Repeat(`"… 5 more items (10 in all)",`, 100_000)
	b := newBench(t, "held.json", `{"a":[`+items[:len(items)/100]+`0]}`, "abridged.json", `{"a":[`+items+`0]}`)
	b.budget = 2000
	b.expect("json_query", `{"file":"held.json"}`, `…* more items (1001 in all)"]]…*`)
	b.expect("json_query", `{"file":"abridged.json"}`, `…* more items (100001 in all)"]]…*`)
	b.expect("json_query", `{"file":"abridged.json","max_string":5}`, `…* more items (100001 in all)"]]…*`)
}

func TestFirstOfSeveralLargeValues(t *testing.T) {
	b := newBench(t, "a.json", "[[1],\n"+strings.Repeat("[],\n", 2<<20)+"[]]\n[2]")
	b.expect("json_query", `{"file":"a.json","expr":".[0] | length"}`, `…*"results":[2097154]}`)
}

func TestAnswersFitTheBudget(t *testing.T) {
	b := newBench(t, "a.jsonl", records(3000, `{"id":%d,"v":1}`), "b.jsonl", records(3000, `{"id":%d,"v":2}`))
	b.budget = 2000
	for _, c := range [][3]string{
		{"json_query", `{"file":"a.jsonl","limit":5000}`, `{"count":3000,…*"note":"Shortened…*"}`},
		{"json_query", `{"file":"a.jsonl","expr":"[.[]]"}`, `{"count":1,…*more items (3000 in all)"]],"note":"Shortened…*"}`},
		{"json_stat", `{"file":"a.jsonl","value":".v","group_by":".id"}`, `{"count":3000,"sum":3000,…*"group_count":3000,…*"note":"Only…*"}`},
		{"json_diff", `{"file_a":"a.jsonl","file_b":"b.jsonl","limit":5000}`, `…*"changed":3000,…*"note":"Each list…*"}`},
	} {
		b.expect(c[0], c[1], c[2])
		if got := b.call(c[0], c[1]); !jsontext.Value(got).IsValid() {
			t.Errorf("%s is not well-formed: %s", c[0], got)
		}
	}
}

func TestWorkingDirectoryGivesNoCredentials(t *testing.T) {
	for text, refused := range map[string]bool{
		`[{"k": "-----BEGIN PRIVATE KEY-----"}]`:                         true,
		`{"installed": {"uris": ["a"], "client_secret": "GOCSPX-4f9a"}}`: true,
		`{"Credentials": {"SecretAccessKey": "wJalrXUtnFEMI"}}`:          true,
		`{"auths": {"registry": {"auth": "dXNlcjpwYXNzd29yZA=="}}}`:      true,
		`{"limit": NaN, "api_key": "sk-4f9a1c77"}`:                       true,
		`{"db": "postgres://app:hunter2@db/app"}`:                        true,
		`{"nextPageToken": "abc123def", "sort_key": "created"}`:          false,
		`{"password": "Enter your password", "token": "Token"}`:          false,
		`{"dependencies": {"jsonwebtoken": "^9.0.0"}, "auth": "oauth2"}`: false,
		`{"orders": [{"token": "abc123def"}]}`:                           false,
		`{"token": "abc123def"}` + "\n" + `{"token": "def456abc"}`:       false,
	} {
		b := newBench(t, "a.json", text)
		b.expect("json_query", `{"file": "a.json", "expr": "1"}`, `{"count"…*`)
		t.Chdir(b.dir)
		b.collection = fixture.Must(WorkingCollection())
		b.tools = nil
		for _, name := range []string{"json_query", "json_schema"} {
			if got := b.call(name, `{"file": "a.json"}`); strings.Contains(got, "holds a credential") != refused {
				t.Errorf("%s on %s: got %s", name, text, got)
			}
		}
	}
}
