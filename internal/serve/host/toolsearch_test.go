package host_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/serve/host"
	"github.com/apishelf/apishelf/internal/tool"
)

func TestToolsAreSearchedOnEveryPage(t *testing.T) {
	t.Parallel()
	f := start(t, host.Options{})
	var set tool.Set
	add := func(name, description string) {
		set.Tools = append(set.Tools, tool.Tool{Name: name, Description: description, Input: jsontext.Value(`{"type":"object"}`)})
	}
	add("getBookCover", "Fetch a picture")
	for i := range f.mcp.Options().PageSize {
		add(fmt.Sprint("crate", i), "Count a crate")
	}
	add("getBook", "Get a book")
	add("listBooks", "List books")
	fixture.Check(t, f.mcp.Swap(set))

	session := f.connect("2025-11-25", nil)
	search := func(query string) (names []string) {
		page := fixture.Must(session.ListTools(t.Context(), &mcp.ListToolsParams{Meta: mcp.Meta{"apishelf/query": query}}))
		for _, found := range page.Tools {
			names = append(names, found.Name)
		}
		return names
	}
	for query, want := range map[string][]string{
		"list all books": {"listBooks", "getBook", "getBookCover"},
		"pictures":       {"getBookCover"},
		"etBo":           {"getBook", "getBookCover"},
		"zeppelin":       nil,
	} {
		if got := search(query); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", query, got, want)
		}
	}
	if got := search("crate"); len(got) != 20 {
		t.Errorf("got %d hits, want the first 20", len(got))
	}
}
