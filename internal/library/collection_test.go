package library

import (
	"context"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/tool"
)

func TestLibraryArgument(t *testing.T) {
	type input struct{ Argument }
	react := &Library{Name: "react"}
	vue := &Library{Name: "vue"}
	one := Collection{Libraries: []*Library{vue}}
	oneOfMany := Collection{Libraries: []*Library{vue}, Named: true}
	two := Collection{Libraries: []*Library{react, vue}, Named: true}
	for _, tc := range []struct {
		collection      Collection
		arguments, want string
	}{
		{one, `{}`, "vue"},
		{oneOfMany, `{}`, "vue"},
		{two, `{"library":"VUE"}`, "vue"},
		{two, `{}`, "library: is required; known: react, vue"},
		{two, `{"library":"raect"}`, `library: "raect" is not one of react, vue; closest: react`},
	} {
		which := NewTool(tc.collection, tool.Definition{Name: "which"}, func(_ context.Context, lib *Library, _ input) (tool.Result, error) {
			return tool.Text(lib.Name), nil
		})
		if got := which.Call(t.Context(), jsontext.Value(tc.arguments)).Text; got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.arguments, got, tc.want)
		}
		if strings.Contains(string(which.Input), "library") != tc.collection.Named {
			t.Errorf("with Named=%v the input is %s", tc.collection.Named, which.Input)
		}
	}
}
