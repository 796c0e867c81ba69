package jq

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

func streamAll(q *Query, in Input) (outputs []jsontext.Value, broken *Broken, err error) {
	broken, err = q.Stream(in, nil, func(row Row) bool {
		value, _ := rawjson.ClampNonFinite(rawjson.Compact(row.Value))
		outputs = append(outputs, value)
		return true
	})
	return outputs, broken, err
}

func mustCompile(t testing.TB, expr string) *Query {
	t.Helper()
	q, err := Compile(expr)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

// streamed returns the outputs in brackets, or the error.
func streamed(q *Query, in Input) string {
	outputs, _, err := streamAll(q, in)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(outputs)
}

// orders returns n records whose varying lengths put every kind of token at the end of some batch.
func orders(n int, separator string) string {
	records := make([]string, n)
	for i := range records {
		records[i] = fmt.Sprintf(`{"id":%d,"note":"%s","open":%v,"lines":[{"sku":"é"},null],"total":%d}`, i, strings.Repeat(`\u00e9ö`, i%23), i%2 == 0, i%500)
	}
	return strings.Join(records, separator)
}

func TestStreamAcrossBatches(t *testing.T) {
	const n = 8000
	lines := orders(n, "\r\n\n")
	array := "[" + orders(n, ",\n") + "]"
	for expr, want := range map[string]string{
		`length`:                                `[8000]`,
		`map(select(.open) | .id) | add`:        `[15996000]`,
		`[.[].lines[].sku] | length`:            `[16000]`,
		`.[] | select(.id % 3000 == 0) | .id`:   `[0 3000 6000]`,
		`.[7998:] | map(.id)`:                   `[[7998,7999]]`,
		`.[-2].id`:                              `[7998]`,
		`.[5000].id`:                            `[5000]`,
		`first(.[] | select(.id > 4000)) | .id`: `[4001]`,
		`max_by(.id).id`:                        `[7999]`,
		`.[] | if .id == 2 then halt end | .id`: `[0 1]`,
	} {
		for name, got := range map[string]string{
			"lines":    streamed(mustCompile(t, expr), Input{Reader: strings.NewReader(lines), Layout: Lines}),
			"in a row": streamed(mustCompile(t, expr), Input{Reader: strings.NewReader(orders(n, "")), Layout: Sequence}),
			"nested":   streamed(mustCompile(t, ".b | "+expr), Input{Reader: strings.NewReader(`{"a":` + array + `,"b":` + array + `}`)}),
		} {
			if got != want {
				t.Errorf("%s on %s: got %.200s, want %s", expr, name, got, want)
			}
		}
	}
}

func TestOnlyAStreamHoldsNaNAndInfinity(t *testing.T) {
	q := mustCompile(t, "map(select(isinfinite)) | length")
	for padding := range len("-Infinity,") { // Some batch ends at each letter.
		text := "[NaN," + strings.Repeat(" ", padding) + strings.Repeat("-Infinity,", batchSize/8) + "1]"
		if got, want := streamed(q, Input{Reader: strings.NewReader(text)}), fmt.Sprint([]int{batchSize / 8}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, text := range []string{"NaN", `{"a":[Infinity]}`, "[-Infinity]"} {
		if _, err := q.Run([]byte(text)); err == nil || !strings.Contains(err.Error(), "not JSON: invalid character") {
			t.Errorf("Run on %s: got %v", text, err)
		}
	}
}

func TestItemLargerThanABatch(t *testing.T) {
	big := `{"s":"` + strings.Repeat("x", 3*batchSize) + `"}`
	q := mustCompile(t, "$[*].s | length")
	for layout, text := range map[Layout]string{Lines: "{}\n" + big + "\n{}", Sequence: "{}" + big + "{}", Document: "[{}," + big + ",{}]"} {
		if got, want := streamed(q, Input{Reader: strings.NewReader(text), Layout: layout}), fmt.Sprint([]int{0, 3 * batchSize, 0}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCommonQueriesHoldOnlyAnItem(t *testing.T) {
	for _, expr := range []string{"$.a[*]", ".a[] | f", "$.a[*].b[*]", ".a | length", "[.a[] | f] | length", ".a | map(f) | .[]", ".a[-1]", ".a | last", ".a | sort_by(f) | first", "limit(3; .a[])", ".a | sort_by(f) | reverse[:3]"} {
		tree, err := parse(expr)
		if err != nil {
			t.Fatal(err)
		}
		p := newPlan(stagesOf(tree))
		if g := p.aggregation; len(p.steps) < 2 || g != nil && !g.count && g.first+g.last == 0 {
			t.Errorf("%s does not stream: %+v", expr, p)
		}
	}
}

func TestItems(t *testing.T) {
	for expr, want := range map[string]string{`$.a`: `[[1] [2]]`, `$.a[*]`: `[[1] [2]]`, `.a | map(.[0])`: `[1 2]`, `.a[1:]`: `[[2]]`, `.b`: `[{"c":1}]`, `.a | length`: `[2]`} {
		if got := streamed(mustCompile(t, expr).Items(), Input{Reader: strings.NewReader(`{"a":[[1],[2]],"b":{"c":1}}`)}); got != want {
			t.Errorf("%s: got %s, want %s", expr, got, want)
		}
	}
}

func TestBrokenLinesAreCountedAndLocated(t *testing.T) {
	text := orders(5000, "\n") + "\n{\"a\":\n\n\"\xe9 \"\n1 2\n" + strings.Repeat("[", 1001) + "\nnope\n}\n7"
	for _, expr := range []string{"length", "[.[]] | length"} {
		outputs, broken, err := streamAll(mustCompile(t, expr), Input{Reader: strings.NewReader(text), Layout: Lines})
		want := `[5001] &{6 [line 5001: the text ends before the value is complete line 5003: byte 0xE9 is not UTF-8; save the file as UTF-8 ` +
			`line 5004: more text follows the value line 5005: it is nested deeper than the limit of 1000 ` +
			`line 5006: invalid character 'o' in literal null (expecting 'u')]} <nil>`
		if got := fmt.Sprintf("%v %v %v", outputs, broken, err); got != want {
			t.Errorf("%s:\n got %s\nwant %s", expr, got, want)
		}
	}
}

func TestDocumentErrorsNameTheLine(t *testing.T) {
	for _, c := range []struct{ expr, text, want string }{
		{"$[*]", "[" + orders(5000, ",\n") + ",\n{\n\"a\": tru}]", "line 5002: invalid JSON: invalid character '}' in literal true"},
		{"$[*]", "[1,\n2", "line 2: invalid JSON: the text ends before"},
		{"$[*]", "[1,\n", "line 2: invalid JSON: the text ends before"},
		{"$[*]", "[1\n2]", "line 2: invalid JSON: expected , or ] but found '2'"},
		{"$[*]", "[1]\n,[2]", "line 2: invalid JSON: more text follows"},
		{"$[*]", " \n", "the file is empty"},
		{"$[*].a", "[{},\n5]", "line 2: expected an object but got: number (5)"},
		{"$.a", "[1]", `line 1: cannot index an array with "a"`},
		{"$.a", `{"a":1,"a":2}`, `line 1: the key "a" occurs twice`},
		{"$.order[*]", `{"meta":1,"orders":[]}`, `line 1: cannot iterate over "order": the object that ends here has no such key; its keys include "meta" "orders"`},
	} {
		if got := streamed(mustCompile(t, c.expr), Input{Reader: strings.NewReader(c.text)}); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s on %.20s: got %.200s, want %s", c.expr, c.text, got, c.want)
		}
	}
}

func TestStreamReportsAFailedRead(t *testing.T) {
	errDisk := errors.New("disk")
	in := Input{Reader: io.MultiReader(strings.NewReader("1\n"), iotest.ErrReader(errDisk)), Layout: Lines}
	if _, _, err := streamAll(mustCompile(t, "length"), in); !errors.Is(err, errDisk) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStream(b *testing.B) {
	for _, layout := range []Layout{Lines, Document} {
		text := orders(100_000, "\n")
		if layout == Document {
			text = "[" + orders(100_000, ",") + "]"
		}
		for name, expr := range map[string]string{"filters": `$[*] | select(.open and .total > 100) | .total`, "gojq": `$[*] | . as $o | $o.total`} {
			b.Run(fmt.Sprintf("lines=%v/%s", layout == Lines, name), func(b *testing.B) {
				q := mustCompile(b, expr)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if _, err := q.Stream(Input{Reader: strings.NewReader(text), Layout: layout}, nil, func(Row) bool { return true }); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
