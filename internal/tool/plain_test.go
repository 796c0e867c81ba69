package tool_test

import (
	"testing"

	"github.com/apishelf/apishelf/internal/tool"
)

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"<p>Lists <code>refunds</code> &amp; <a href=\"/x\">fees</a>.</p>": "Lists refunds & fees.",
		"See [the guide](https://example.com/a) for **more**.":             "See the guide for more.",
		"one<br/>two":                     "one\ntwo",
		"Bearer <token>, if a < b and [c": "Bearer <token>, if a < b and [c",
		"a glob: **/docs/** or *":         "a glob: **/docs/** or *",
		"ids[] (repeated)":                "ids[] (repeated)",
	} {
		if got := tool.Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}
