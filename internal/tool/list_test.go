package tool_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/tool"
)

func header(p tool.Page) string { return p.Header }

func TestListHeader(t *testing.T) {
	for _, c := range []struct {
		list tool.List
		to   tool.Audience
		want string
	}{
		{tool.List{}, tool.Model, ""},
		{tool.List{Total: 9}, tool.Model, ""},
		{tool.List{Total: 9, Limit: 20}, tool.Model, ""},
		{tool.List{Total: 9, Limit: 2}, tool.Model, "# showing 2 of 9 — offset=2 for more\n"},
		{tool.List{Total: 9, Limit: 2, Advice: "filter, or "}, tool.Model, "# showing 2 of 9 — filter, or offset=2 for more\n"},
		{tool.List{Total: 9, Limit: 2, Offset: 3}, tool.Shell, "# showing 2 of 9, after the first 3 — --offset 5 for more\n"},
		{tool.List{Total: 9, Limit: 5, Offset: 7}, tool.Model, "# showing 2 of 9, after the first 7\n"},
	} {
		got, err := c.list.Fit(0, c.to, header)
		if got != c.want || err != nil {
			t.Errorf("%+v: got %q, %v", c.list, got, err)
		}
	}
}

func TestListRefusesARangeOutsideIt(t *testing.T) {
	for _, list := range []tool.List{{Total: 9, Offset: 9}, {Offset: 1}, {Total: 9, Offset: -1}, {Total: 9, Limit: -1}} {
		_, err := list.Fit(0, tool.Shell, header)
		if err == nil || !strings.Contains(err.Error(), "--offset") {
			t.Errorf("%+v: got %v", list, err)
		}
	}
}

func TestNextOffsetsReachEachItemOnce(t *testing.T) {
	fixture.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,40}`), 0, 200).Draw(t, "items")
		budget := tool.Budget(rapid.IntRange(0, 2000).Draw(t, "budget"))
		list := tool.List{Total: len(items), Limit: rapid.IntRange(0, 100).Draw(t, "limit")}
		var seen []string
		for {
			pages := map[string]tool.Page{}
			text, err := list.Fit(budget, tool.Model, func(p tool.Page) string {
				text := strings.Join(items[p.Offset:][:p.Showing], " ")
				pages[text] = p
				return text
			})
			page := pages[text]
			if err != nil || page.Showing > 1 && !budget.Fits(text) || list.Limit > 0 && page.Showing > list.Limit {
				t.Fatalf("%+v gave %q, %v", list, text, err)
			}
			seen = append(seen, strings.Fields(text)...)
			if page.NextOffset == 0 {
				break
			}
			list.Offset = page.NextOffset
		}
		if !slices.Equal(seen, items) {
			t.Fatalf("the pages add up to %q", seen)
		}
	})
}

func TestLinesSayWhereToGoOn(t *testing.T) {
	item := strings.Repeat("x", 30)
	got, err := tool.List{Offset: 2, Total: 9}.Lines(tool.Request{Budget: 120}, "9 items", []string{item, item, item}, "end")
	want := "# showing 1 of 9, after the first 2 — offset=3 for more\n9 items\n" + item + "\nend"
	if got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	got, err = tool.List{}.Lines(tool.Request{}, "no items", nil, "")
	if got != "no items" || err != nil {
		t.Errorf("an empty list gave %q, %v", got, err)
	}
}

func TestCachedItemsAreMadeOnce(t *testing.T) {
	calls := 0
	itemsOf := tool.CachedItems(func(index int) int {
		calls++
		return index
	})
	var got string
	for _, showing := range []int{2, 4, 1} {
		got += fmt.Sprint(itemsOf(tool.Page{Offset: 5, Showing: showing}))
	}
	if got != "[5 6][5 6 7 8][5]" || calls != 4 {
		t.Errorf("got %s in %d calls", got, calls)
	}
}
