package tree_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

func parse(t *testing.T, location, text string) *tree.Document {
	t.Helper()
	doc, err := tree.Parse(location, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestYAMLBecomesExactJSON(t *testing.T) {
	for yaml, want := range map[string]string{
		"200: ok\nwhen: 2020-01-02\nno: no":                `{"200":"ok","when":"2020-01-02","no":"no"}`,
		"big: 123456789012345678901234567890\nf: 1.10":     `{"big":123456789012345678901234567890,"f":1.10}`,
		"- +1\n- .5\n- 5.\n- 0x1F\n- 007\n- .inf\n- 1_000": `[1,0.5,5,31,"007",".inf","1_000"]`,
		"a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}\nc: *a":     `{"a":{"x":1,"y":2},"b":{"x":1,"y":3},"c":{"x":1,"y":2}}`,
		"{a: True, b: ~, '<<': 1}":                         `{"a":true,"b":null,"<<":1}`,
		"---\na: |\r\n  x\r\n  y\r\n---\n":                 `{"a":"x\ny\n"}`,
	} {
		if got := string(parse(t, "f", yaml).Root().Compact()); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", yaml, got, want)
		}
	}
}

func TestErrorsNameCauseAndPlace(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	deep := strings.Repeat("[", 1001) + strings.Repeat("]", 1001)
	for text, want := range map[string]string{
		"{\n  \"a\": 1,\n}":          "f:2:9: invalid JSON",
		`{"a": [1`:                   "f:1:9: invalid JSON: the text ends too soon",
		"[1,\n]":                     "remove the comma",
		"[1 // one\n]":               "JSON has no comments",
		"a:\n\tb: 1":                 "indent with spaces",
		"```yaml\na: 1\n```":         "Markdown fence",
		"a:\u00a01\nb: 2":            "no-break space",
		strings.Repeat("[", 20_000):  "deeper than the limit of 1000 ",
		strings.Repeat("- ", 20_000): "deeper than the limit of 1000 ",
		`{"a": 1} {}`:                "more text follows",
		"a: 1\n b: 2":                "f:2:",
		"a: 1\nb: caf\xe9":           "f:2:7: byte 0xE9 is not UTF-8",
		"{\x00\"\x00":                "UTF-16 without a byte order mark",
		" \n":                        "f: is empty",
		"a: 1\n---\nb: 2":            "second YAML document",
		bomb:                         "aliases expand past the limit",
		deep:                         "deeper than the limit of 1000",
		`{"pad":"` + strings.Repeat("x", 1<<19) + `","a":` + deep + "}": "deeper than the limit of 1000",
	} {
		if _, err := tree.Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadText(t *testing.T) {
	const text = `{"a":"é"}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, utf16} {
		if got, err := textfile.ReadText(strings.NewReader(saved), int64(len(saved))); err != nil || string(got) != text {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
	if _, err := textfile.ReadText(strings.NewReader(""), textfile.MaxBytes+1); !errors.Is(err, textfile.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestReadBytesOfUnknownSize(t *testing.T) {
	text := strings.Repeat("0123456", 500_000)
	if got, err := textfile.ReadBytes(strings.NewReader(text), 0); err != nil || string(got) != text {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := textfile.ReadBytes(endless{}, 0); !errors.Is(err, textfile.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestNodesKnowTheirPlace(t *testing.T) {
	const yaml = "a:\n  b/c:\n    d:\n      e:\n        f:\n          - 1\n          - g: 1\n            g: 2\n"
	// Padding makes the second document large enough to be indexed in part.
	for _, text := range []string{yaml, yaml + "pad: " + strings.Repeat("x", 1<<19)} {
		root := parse(t, "f.yaml", text).Root()
		const pointer = "/a/b~1c/d/e/f/1/g"
		n := root.At(pointer)
		if n.Text() != "2" || n.Pointer() != pointer || n.Place() != "f.yaml:8" || n != root.At(pointer) {
			t.Errorf("got %q at %s, %s", n.Text(), n.Pointer(), n.Place())
		}
		if hidden := root.Duplicates(); len(hidden) != 1 || hidden[0].Line() != 7 || n.Parent().Len() != 1 {
			t.Errorf("duplicates: %v", hidden)
		}
		if root.At("/a/missing/0").Exists() {
			t.Error("a missing value exists")
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\u00e9"}],"a":2}`, "a: &x [1]\nb: {<<: {c: *x}}", `{"$ref":"#/a","$id":"b"}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		doc, err := tree.Parse("f", text)
		if err != nil {
			return
		}
		if !jsontext.Value(doc.JSON()).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			t.Fatalf("invalid JSON %q", doc.JSON())
		}
		var visit func(tree.Node)
		visit = func(n tree.Node) {
			if back := doc.Root().At(n.Pointer()); back != n || !bytes.Contains(doc.JSON(), n.Raw()) {
				t.Fatalf("%s leads to %s", n.Pointer(), back.Raw())
			}
			for _, member := range n.Members() {
				visit(member)
			}
			for item := range n.Items() {
				visit(item)
			}
		}
		visit(doc.Root())
	})
}
