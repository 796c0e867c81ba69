package tool_test

import (
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/tool"
)

func TestPagesFitAndLoseNothing(t *testing.T) {
	const budget = tool.Budget(300)
	text := strings.Repeat("a line of text\n", 50) + strings.Repeat("語", 700)
	var joined string
	for page := 1; ; page++ {
		got, err := budget.Page(text, page)
		if err != nil {
			break
		}
		if !budget.Fits(got) {
			t.Errorf("page %d is over the budget", page)
		}
		joined += got[:strings.LastIndex(got, "\n[page ")]
	}
	if joined != text {
		t.Errorf("the pages add up to %q", joined)
	}
}
