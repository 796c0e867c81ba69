package cli

import "testing"

func TestTOMLStringEscapesWhatTOMLForbids(t *testing.T) {
	const want = `"C:\\é \"a\"\n\u0000\u001b\u007f/'"`
	if got := tomlString("C:\\é \"a\"\n\x00\x1b\x7f/'"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
