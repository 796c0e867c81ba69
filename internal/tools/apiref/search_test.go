package apiref_test

import (
	"strings"
	"testing"

	files "github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tool/tooltest"
	"github.com/apishelf/apishelf/internal/tools/apiref"
)

func TestSearchCoversAllLibraries(t *testing.T) {
	var collection library.Collection
	for name, function := range map[string]string{"pots": "BoilWater", "pans": "Boil", "lids": "Foil"} {
		dir := t.TempDir()
		files.Fill(t, dir, "a.go", "package "+name+"\n\nfunc "+function+"()\n")
		lib := library.FolderCollection(dir).Libraries[0]
		lib.Name = name
		collection.Libraries = append(collection.Libraries, lib)
	}
	client := tooltest.Client{TB: t, Tools: apiref.Tools(collection), Request: tool.Request{Budget: tool.DefaultBudget}}
	for arguments, want := range map[string]string{
		`{"query":"Boil"}`:                  "best first\n[pans] function pans.Boil\n[pots] function pots.BoilWater",
		`{"query":"Boil","offset":1}`:       "best first\n[pots] function pots.BoilWater",
		`{"query":"Boil","package":"pots"}`: "best first\n[pots] function pots.BoilWater",
		`{"query":"Boil","library":"pots"}`: "best first\nfunction pots.BoilWater",
	} {
		if got := client.Call("search_api " + arguments); !strings.HasSuffix(got, want) {
			t.Errorf("%s: want %q at the end of:\n%s", arguments, want, got)
		}
	}
}
