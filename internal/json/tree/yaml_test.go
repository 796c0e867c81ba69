package tree

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

func TestYAML12(t *testing.T) {
	for yaml, want := range map[string]string{
		"# c\n%YAML 1.2 # c\r\n---\na: 1":                   `{"a":1}`,
		"a: \"x\n%YAML 1.2\n\"":                             `{"a":"x %YAML 1.2 "}`,
		"a: |\n  x\u2028y\u0085\n  z\nb\u2029: x\u2028y: ":  "",
		"a: |\n  x\u2028y\u0085\n  z\nb\u2029: 'x\u2028 y'": "{\"a\":\"x\u2028y\u0085\\nz\\n\",\"b\u2029\":\"x\u2028 y\"}",
		"a: 1 # x\u2028b: 2":                                `{"a":1}`,
		`"\ud83d\udca1": "a\uD83D\uDCA1\uD83D\uDCA1b"`:      `{"💡":"a💡💡b"}`,
		`a: "\\\uD83D\uDCA1 \\uD83D\\uDCA1"`:                `{"a":"\\💡 \\uD83D\\uDCA1"}`,
		`a: "\\uD83D\uDCA1"`:                                "",
		`a: "\uD83D"`:                                       "",
		`- '\uD83D\uDCA1'` + "\n" + `- \uD83D\uDCA1`:        `["\\uD83D\\uDCA1","\\uD83D\\uDCA1"]`,
		"- >-\n  \"\\uD83D\\uDCA1\"":                        `["\"\\uD83D\\uDCA1\""]`,
		"- \"\\ufdD0 \\U0000FDD1 \uFDD2 \u2028\"":           "[\"\uFDD0 \uFDD1 \uFDD2 \u2028\"]",
	} {
		got, err := convertYAML("f", []byte(yaml), yamlPieceSize)
		if (err != nil) != (want == "") || err == nil && string(rawjson.Compact(got)) != want {
			t.Errorf("%q:\ngot  %s, %v\nwant %s", yaml, got, err, want)
		}
	}
}

// A yamlWriter makes documents that are hard to cut: their strings look like entries, and some are broken.
type yamlWriter struct {
	*rand.Rand
	strings.Builder
}

func (w *yamlWriter) pick(options ...string) string { return options[w.IntN(len(options))] }

// rarely returns one of the options once in n times, and else usual.
func (w *yamlWriter) rarely(n int, usual string, options ...string) string {
	if w.IntN(n) > 0 {
		return usual
	}
	return w.pick(options...)
}

func (w *yamlWriter) collection(indent string, isSequence bool, depth int) {
	for i := range 1 + w.IntN(5) {
		if i > 0 {
			w.WriteString(w.rarely(8, "", "\n", "# a: 1\n", indent+"  # b\n", " \r\n", "\r") + indent)
		}
		w.WriteString(w.rarely(600, "", " ", "\t", "]", "*none ", "\n---\n", "\n...\n", "\n--- !!null\n", "{a: 1}: ", ": ", `"`))
		switch {
		case isSequence:
			w.WriteString("-")
		case w.IntN(150) == 0:
			w.WriteString("<<: " + w.pick("*m", "[*m, {z: 1}]") + "\n")
			continue
		default:
			w.WriteString(w.rarely(6, w.pick("a:", "b:", "0:"), `"q r":`, "&s é:", "? k\n"+indent+":", "?"))
		}
		w.value(indent, isSequence, depth)
	}
}

func (w *yamlWriter) value(indent string, inSequence bool, depth int) {
	inner := indent + w.pick(" ", "  ", "    ")
	switch {
	case depth == 0 || w.IntN(3) == 0:
		scalar := w.pick("0", "0", "", "text", "*s", "*m", "&s 2", "&m {y: 2}", `"\uD83D\uDCA1"`, "x\u2028y",
			"|\n~a: 0\n~- 0", "|+\n~a\n", ">-\n\n~0: 0", "|", "one\n~- 0\n~two", "\n~0", "\n~'a'",
			"\"one\n~a: 0\n~- b\"", "'one\n"+indent+"a: 0\n~'", "[\n~a,\n~b: 0\n"+indent+"]", "{\n~a: 1,\n~b: 0}")
		w.WriteString(" " + strings.ReplaceAll(scalar, "~", inner) + w.rarely(9, "\n", "\r\n", " # c\n"))
	case inSequence && w.IntN(2) == 0:
		w.WriteString(" ")
		w.collection(indent+"  ", w.IntN(3) == 0, depth-1)
	default:
		isSequence := w.IntN(3) == 0
		if isSequence && !inSequence && w.IntN(2) == 0 {
			inner = indent
		}
		w.WriteString(w.rarely(12, "", " &s", " !t", " !") + "\n" + inner)
		w.collection(inner, isSequence, depth-1)
	}
}

func randomYAML(seed uint64) []byte {
	w := yamlWriter{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.WriteString(w.rarely(5, "", "---\n", "%YAML 1.2\n---\n", "---\n---\n", "%TAG !! tag:other:\n---\n"))
	w.WriteString("m: &m {a: &s 1, x: 2}\n")
	w.collection("", false, 4)
	w.WriteString(w.pick("z: !!int 1", "z: *s\n---\n", "z: 1\n--- *s\n", ""))
	return []byte(w.String())
}

func TestYAMLInPiecesEqualsWhole(t *testing.T) {
	for seed := range uint64(400) {
		text := randomYAML(seed)
		want, wantErr := convertYAML("f", text, len(text))
		size := 1 + int(seed%40)
		got, err := convertYAML("f", text, size)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && string(got) != string(want) {
			t.Fatalf("seed %d, in pieces of %d:\n%s\ngot  %s, %v\nwant %s, %v", seed, size, text, got, err, want, wantErr)
		}
	}
}

func TestLargeYAMLIsCut(t *testing.T) {
	for _, entry := range []string{"  a: 1\n", "- &a 1\n- *a\n", "  - a: \"x\n      y: z\"\n", "- {\n  a: 1\n}\n", "  a: |\r\n    b: 1\r\n", "- <<: {a: 1}\n  b: 2\n"} {
		s := newYAMLSplitter([]byte("root:\n"+strings.Repeat(entry, 2000)), 200)
		for len(s.rest) > 500 {
			before := len(s.rest)
			piece, err := s.next()
			if err != nil || len(piece.unfinished) == 0 || before-len(s.rest) > 500 {
				t.Fatalf("%q: no cut in the last %d bytes: %v", entry, before, err)
			}
		}
	}
}
