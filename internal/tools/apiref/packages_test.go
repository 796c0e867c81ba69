package apiref_test

import (
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/library/librarytest"
	"github.com/apishelf/apishelf/internal/tools/apiref"
)

func TestPackageComment(t *testing.T) {
	filler := strings.Repeat("// Fill it, close the lid and wait for the click.\n//\n", 400)
	s := librarytest.Serve(t, apiref.Tools, map[string]string{"kettle/kettle.go": "// Package kettle boils water.\n//\n" + filler +
		"// The verbs:\n//\n//\t%z\tthe temperature in kelvins\n//\t%y\tthe level\npackage kettle\n\n// Kettle holds water.\ntype Kettle struct{}\n"})
	s.Expect(`get_api_index {"package":"kettle"}`, "type_name=kettle gives the whole comment", "struct Kettle", "!kelvins")
	s.Expect(typeCall("kettle"), "package kettle\nPackage kettle boils water.", "page=2")
	s.Expect(`get_api_type {"type_name":"example.com/m/kettle","page":2}`, "\t%z\tthe temperature in kelvins")
	s.Expect(memberCall("kettle", "Kettle"), "Kettle holds water.")
	s.Expect(typeCall("Kettle"), "struct kettle.Kettle")
	s.Expect(`search_api {"query":"verb for the temperature"}`, "1 symbol", "package kettle", "kelvins\n  \t%y")
	s.Expect(`search_api {"query":"%y"}`, "1 symbol with that text", "%y the level")
	s.Expect(`search_api {"query":"\"in kelvins\""}`, "1 symbol with that text", "%z the temperature")
	s.Expect(`search_api {"query":"click lid"}`, "1 symbol", "!showing")
	s.Save("pot/pot.go", "package pot\n\n// Shut drops a lid.\nfunc Shut()\n")
	s.Expect(`search_api {"query":"wait for the click of the lid"}`, "2 symbols", "package kettle", "pot.Shut")
}

func TestHitShowsWhatMatched(t *testing.T) {
	s := librarytest.Serve(t, apiref.Tools, map[string]string{"a.go": `package a

// Boil heats water. It whistles when it is done.
func Boil()

// Layouts name the weekday as Mon.
const (
	Short = "Mon" // The briefest.
)
`})
	s.Expect(`search_api {"query":"whistle"}`, "a.Boil - Boil heats water.\n  ", "It whistles")
	s.Expect(`search_api {"query":"heat water"}`, "a.Boil", "!whistles")
	s.Expect(typeCall("Short"), "The briefest.", "group: Layouts name the weekday")
}

func TestInternalPackagesStandBack(t *testing.T) {
	files := map[string]string{
		"internal/store/a.go": "package store\n\n// Open opens the file.\nfunc Open()\nfunc Compact()\nfunc Fast()\n",
		"cmd/shop/main.go":    "// Shop sells things.\n//\n// The flag -q keeps it quiet.\npackage main\n\nfunc Run() {}\n",
	}
	s := librarytest.Serve(t, apiref.Tools, files)
	s.Expect(`get_api_index`, "package internal/store", "function Compact", "!package=internal")

	s.Save("store/a.go", "package store\n\n// Open opens the shop.\nfunc Open()\ntype Mode int\nconst Fast Mode = 1\n")
	s.Expect(`get_api_index`, "package store", "2 internal packages or commands; package=internal", "!Compact")
	s.Expect(`get_api_index {"package":"internal"}`, "package cmd/shop", "Compact", "!Mode", "!Run")
	s.Expect(`get_api_index {"package":"example.com/m/internal/store"}`, "Compact", "!Mode")
	s.Expect(`search_api {"query":"open"}`, "function store.Open", "function internal/store.Open")
	for name, want := range map[string]string{
		"Open": "opens the shop", "store.Open": "opens the shop", "Fast": "const Fast Mode", "shop": "-q keeps it quiet",
		"internal/store.Open": "opens the file", "example.com/m/internal/store.Open": "opens the file", "Compact": "func Compact",
	} {
		s.Expect(typeCall(name), want, "!error")
	}
}

func TestTypeScriptExports(t *testing.T) {
	s := librarytest.Serve(t, apiref.Tools, map[string]string{"api.json": fixture(t, "exports.json")})
	for _, name := range []string{"TeaPot", "@acme/tea-pot", "default", "Pot"} {
		s.Expect(typeCall(name), "class TeaPot", "  heat: number - How hot", `lid: boolean (set: boolean | "ajar")`,
			"ready(): Promise<TeaPot> - returns: When the tea is ready.")
	}
	s.Expect(typeCall("IronPot"), "extends TeaPot", "from TeaPot: ")
	s.Expect(`get_api_index`, "function pour (also serve)", "!core.pour", "!function serve")
	for _, name := range []string{"pour", "serve", "core.pour"} {
		s.Expect(typeCall(name), "function pour, also exported as ", "Pours a cup.")
	}
	s.Expect(typeCall("core"), "declares:", "core.pour")
	for _, query := range []string{"pour", "serve", "ser*", "Cup*"} {
		s.Expect(`search_api {"query":"`+query+`"}`, "1 symbol")
	}
	s.Expect(`search_api {"query":"steep"}`, "property Recipe.steep - Seconds to steep.")
	s.Expect(typeCall("Leaf"), "field rolled: Rolled into pearls.")
	s.Expect(typeCall("Strength"), `option "weak": Two minutes.`)
}

func TestModuleListsWhatItExportsAgain(t *testing.T) {
	s := librarytest.Serve(t, apiref.Tools, map[string]string{"api.json": `{"name":"tea","variant":"project","children":[
		{"id":1,"name":"index","kind":2,"comment":{"summary":[{"text":"All about tea."}]},"children":[{"id":6,"name":"default","kind":64},
			{"id":2,"name":"Cup","kind":4194304,"target":4}]},
		{"id":3,"name":"cups","kind":2,"children":[{"id":4,"name":"Cup","kind":128},{"id":5,"name":"default","kind":64}]}]}`})
	s.Expect(`search_api {"query":"Cup$"}`, "1 symbol", "class index.Cup")
	s.Expect(typeCall("tea"), "function index.tea", "package tea", "module index: All about tea.")
	s.Expect(`get_api_index {"package":"cups"}`, "class Cup", "function cups")
	s.Expect(`search_api {"query":"Cup$","package":"cups"}`, "1 symbol")
}
