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

func TestListSaysWhereToGoOn(t *testing.T) {
	item := strings.Repeat("x", 30)
	got, err := tool.Budget(90).List(tool.List{Head: "9 items", Items: []string{item, item, item}, Offset: 2, Total: 9})
	if want := "9 items\n" + item + "\n[3-3 of 9; for more: offset=3]"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := tool.Budget(0).List(tool.List{Offset: 9, Total: 9}); err == nil {
		t.Error("an offset past the end was accepted")
	}
}
