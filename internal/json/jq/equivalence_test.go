package jq

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"
	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// TestMain sets defaults that the command line can override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func pick(t *rapid.T, options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }

// drawValue gives objects their keys in sorted order, where jq's order of iteration and gojq's agree.
func drawValue(t *rapid.T, depth int) string {
	kind := pick(t, "object", "array", "object", "scalar")
	if depth == 0 || kind == "scalar" {
		return pick(t, "1", "2", "null", `"a"`, "true", "false", "0", "-0", "-1", "1.0", "2.50", "1e2", "1e999", "9007199254740993",
			"9007199254740992", "123456789012345678901234567890", `""`, `"\u0061"`, `"é"`, `"]\"\\"`, `"\ud83d\ude00"`, "[]", "{}")
	}
	var parts []string
	for _, name := range []string{pick(t, `"a"`, `"\u0061"`), `"b"`, `"c d"`} {
		if pick(t, "keep", "keep", "drop") == "drop" {
			continue
		}
		if kind == "array" {
			name = ""
		} else {
			name += pick(t, ":", " : ")
		}
		parts = append(parts, name+drawValue(t, depth-1))
	}
	if kind == "array" {
		return "[" + strings.Join(parts, pick(t, ",", " , ")) + pick(t, "]", " ]")
	}
	return pick(t, "{", "{\t") + strings.Join(parts, ",") + "}"
}

func drawPath(t *rapid.T) string {
	path := "."
	for range rapid.IntRange(0, 3).Draw(t, "") {
		path += pick(t, `["a"]`, "[]", `["b"]`, `["c d"]`, "[0]", "[1]", "[5]", "[-1]", "[-9]", "[1:]", "[:2]", "[-2:]", "[2:1]", "[1:-1]") + pick(t, "?", "", "?")
	}
	return path
}

func drawExpr(t *rapid.T, depth int) string {
	if depth == 0 {
		return pick(t, drawPath(t), drawPath(t), ".a", ".a.b?", `."c d"`, "1", "-1", "2.5", "1.50", "9007199254740993", `"a"`, "null", "true",
			"length", "first", "last", "not", "keys", `has("a")`, "type", "empty", "tostring", "add", "{a, b}", "(nan > null)", "sort", "unique[0]?", `join("-")`, `"<\(.a)>"`, "@json", "del(.a, .b)", "pick(.a)", "[fromstream(tostream)]",
			`setpath(["a"]; 1)`, "(.a -= 1)", "(.a //= 1)", "(.a = 1)", "(.[1] |= 2)", "(.b *= 2)",
			`contains("a")`, `test("a|é")`, `startswith("]")`, `endswith("a")`)
	}
	form := pick(t, "X | X", "P | X", "P | X", "select(X)", `select(P > 1 or (.a.b == "a" and .b != null))`, "map(X)", "[X]", "[P | X] | X", "map(X) | length", "map(X) | map(X) | .[]",
		"(X) == (X)", "(X) != (X)", "(X) < (X)", "(X) <= (X)", "(X) > (X)", "(X) >= (X)", "(X) and (X)", "(X) or (X)", "(X) // (X)",
		"(X), (X)", "(X) + (X)", "(X) - (X)", "(X) / (X)", "(X) * 2", "(X) * (X | numbers)", "(X) % 2", `{b: (X), "c d": (X)}`, "(X)?", "(X)[0]", "first(P | X)", "[limit(2; P | X)]",
		"any(X)", "all(X)", "any(P; X)", "all(P; X)", "del(P)", "(P |= 1)", "max_by(X)", "map(X) | min_by(X)", "sort_by(X) | P", "sort_by(X) | last", "sort_by(X) | reverse | P", "(X) as $x | X | [., $x]", "def f: X; X | f")
	var expr strings.Builder
	for _, c := range form {
		switch c {
		case 'X':
			expr.WriteString(drawExpr(t, rapid.IntRange(0, depth-1).Draw(t, "")))
		case 'P':
			expr.WriteString(drawPath(t))
		default:
			expr.WriteRune(c)
		}
	}
	return expr.String()
}

func decodeWithLibrary(t *rapid.T, text []byte) (v any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// reference returns what gojq alone makes of an expression, as sorted compact JSON.
func reference(t *rapid.T, expr, input string) (outputs []string, err error) {
	for results := mustParse(expr).Run(decodeWithLibrary(t, []byte(input))); ; {
		v, ok := results.Next()
		if err, failed := v.(error); failed || !ok {
			return outputs, err
		}
		text, _ := gojq.Marshal(v)
		outputs = append(outputs, string(text))
	}
}

func TestEveryRouteAgreesWithGojq(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expr := drawExpr(t, 3)
		records := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string { return drawValue(t, 2) }), 0, 7).Draw(t, "records")
		array := "[" + strings.Join(records, ",\n") + "]"
		document := drawValue(t, 3)
		q, err := Compile(expr)
		if err != nil {
			t.Fatalf("%s: %v", expr, err)
		}
		agree := func(route, input string, outputs []jsontext.Value, err error) {
			var got []string
			for _, v := range outputs {
				text, _ := gojq.Marshal(decodeWithLibrary(t, v))
				got = append(got, string(text))
			}
			want, wantErr := reference(t, expr, input)
			if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s of %s on %s:\n got %v, %v\nwant %v, %v", route, expr, input, got, err, want, wantErr)
			}
		}
		for _, input := range []string{array, document} {
			if outputs, ok := q.RunLinear([]byte(input)); ok {
				agree("RunLinear", input, outputs, nil)
			}
			outputs, err := q.Run([]byte(input))
			agree("Run", input, outputs, err)
			outputs, _, err = streamAll(q, Input{Reader: strings.NewReader(input)})
			agree("Stream", input, outputs, err)
		}
		outputs, _, err := streamAll(q, Input{Reader: strings.NewReader(strings.Join(records, "\n")), Layout: Lines})
		agree("Stream of lines", array, outputs, err)
		if len(records) > 0 {
			outputs, _, err = streamAll(q, Input{Reader: strings.NewReader(strings.Join(records, " ")), Layout: Sequence})
			agree("Stream of a sequence", array, outputs, err)
		}
	})
}

func FuzzScanner(f *testing.F) {
	for _, seed := range []string{shop, `"\u12g4"`, `[1,]`, `-01`, `1.e5`, "\"abcdefgh\xff\"", `{"a" 1}`, `tru`, `"\ud800"`, `1 2`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		text, _ = rawjson.QuoteNonFinite(text)
		want := json.Valid(text) && utf8.Valid(text) && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= rawjson.MaxDepth
		_, _, err := Describe(Input{Reader: bytes.NewReader(text)}, 2, 2)
		if want && !rawjson.IsValue(text) || rawjson.IsValue(text) && !json.Valid(text) || rawjson.IsValue(text) != (err == nil) {
			t.Fatalf("%q: valid is %v for the scanner and %v for the library; the reader says %v", text, rawjson.IsValue(text), want, err)
		}
		if !rawjson.IsValue(text) {
			return
		}
		const budget = 56
		if preview, _ := rawjson.Preview(rawjson.Compact(text), budget); !json.Valid(preview) || len(preview) > budget {
			t.Fatalf("%q has the preview %s", text, preview)
		}
	})
}

func FuzzPath(f *testing.F) {
	for _, seed := range []string{"$", "$.a[*].b", `$['a\'"'][0]`, `$["\(1)"]`, "$..a[1:2]", "$.a | length", "$[?(@.a)]", "$x", "$.[", "$.é-b.*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expr string) {
		head, rest, err := translatePath(expr)
		if err != nil || head == "" {
			return
		}
		if !strings.HasSuffix(expr, rest) {
			t.Fatalf("%q: the rest %q is not its end", expr, rest)
		}
		// Only a name in double quotes is passed on as it was written, mistakes and all.
		if _, err := gojq.Parse(head); err != nil && !strings.Contains(expr, `"`) {
			t.Fatalf("%q became %q: %v", expr, head, err)
		}
		if q, err := Compile(expr); err == nil {
			newLinesPlan(q.stages)
		}
	})
}
