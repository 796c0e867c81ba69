package typegen

import (
	"flag"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func load(name string) *spec.Spec {
	path := filepath.Join("testdata", name+".yaml")
	return fixture.Must(spec.Parse(tree.NewBundle(fixture.Must(tree.Parse(path, fixture.Must(os.ReadFile(path)))))))
}

func everything(name string, language Language) *Source {
	s := load(name)
	return fixture.Must(Generate(s, Options{Language: language, Operations: s.Operations(), Definitions: s.Definitions()}))
}

// pages reads a source as a client would, by the offset that each page's note gives.
func pages(source *Source, budget tool.Budget) []string {
	next := regexp.MustCompile(`^//.* offset=(\d+)`)
	all := []string{fixture.Must(source.Page(0, budget))}
	for {
		found := next.FindStringSubmatch(all[len(all)-1])
		if found == nil {
			return all
		}
		all = append(all, fixture.Must(source.Page(fixture.Must(strconv.Atoi(found[1])), budget)))
	}
}

// samples returns whole files and pages of them, by a name for each.
func samples(language Language) map[string]string {
	files := map[string]string{}
	for _, name := range []string{"zoo", "odd"} {
		source := everything(name, language)
		files[name] = fixture.Must(source.Page(0, 0))
		for i, page := range pages(source, 700) {
			files[fmt.Sprint(name, i)] = page
		}
	}
	return files
}

func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}

func TestGolden(t *testing.T) {
	for _, name := range []string{"zoo", "odd"} {
		for _, language := range []Language{TypeScript, Go} {
			path := filepath.Join("testdata", name+"."+string(language)+".golden")
			got := fixture.Must(everything(name, language).Page(0, 0))
			if *update {
				fixture.Write(t, path, got)
			}
			if got != string(fixture.Must(os.ReadFile(path))) {
				t.Errorf("%s differs; run with -update and read the change:\n%s", path, got)
			}
		}
	}
}

func TestGoCompilesAndKeepsJSON(t *testing.T) {
	dir := t.TempDir()
	fixture.Write(t, filepath.Join(dir, "go.mod"), "module types\n\ngo 1.22\n")
	for name, text := range samples(Go) {
		if formatted := fixture.Must(format.Source([]byte(text))); string(formatted) != text {
			t.Errorf("%s is not as gofmt has it:\n%s", name, text)
		}
		fixture.Write(t, filepath.Join(dir, name, "types.go"), text)
	}
	const cat = `{"kind":"cat","name":"Tom","nickname":null,"born_at":"2020-01-02T03:04:05Z","status":"lost","lives":9}`
	fixture.Write(t, filepath.Join(dir, "main.go"), `package main
		import ("encoding/json"; "fmt"; api "types/zoo")
		func main() {
			var pets api.UpdatePetResponse
			json.Unmarshal([]byte(`+strconv.Quote("["+cat+"]")+`), &pets)
			cat, _ := pets[0].AsCat()
			again, _ := json.Marshal([]any{pets[0], cat})
			fmt.Print(string(again))
		}`)
	run(t, dir, "go", "vet", "./...")
	if got, want := run(t, dir, "go", "run", "."), "["+cat+","+cat+"]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSpecTextIsNeverGoCode(t *testing.T) {
	file := fixture.Must(parser.ParseFile(token.NewFileSet(), "odd.go", fixture.Must(everything("odd", Go).Page(0, 0)), parser.ParseComments))
	ast.Inspect(file, func(n ast.Node) bool {
		if ident, ok := n.(*ast.Ident); ok && ident.Name == "injected" {
			t.Error("text from the spec became an identifier")
		}
		return true
	})
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:") || strings.HasPrefix(comment.Text, "// +build") {
				t.Errorf("text from the spec became the directive %s", comment.Text)
			}
		}
	}
}

func TestPagesFitAndLeaveNothingOut(t *testing.T) {
	source := everything("zoo", TypeScript)
	all := pages(source, 600)
	for _, page := range all {
		if len(page) > 600 {
			t.Errorf("a page has %d characters", len(page))
		}
	}
	if len(all) < 3 || !strings.Contains(all[0], "export type Dog = unknown;") {
		t.Errorf("pages: %q", all)
	}
	for declaration := range strings.SplitSeq(strings.TrimSpace(fixture.Must(source.Page(0, 0))), "\n\n") {
		if count := strings.Count(strings.Join(all, ""), declaration); count != 1 {
			t.Errorf("%d pages have %s", count, declaration)
		}
	}
	if page := fixture.Must(source.Page(1, 200)); !strings.Contains(page, "Animal, type 2 of") || !strings.Contains(page, "offset=2") {
		t.Errorf("a type larger than the budget gives %s", page)
	}
}

func TestOnlyWhatIsReached(t *testing.T) {
	s := load("zoo")
	source := fixture.Must(Generate(s, Options{Definitions: []spec.Definition{fixture.Must(s.Definition("Dog"))}}))
	got := fixture.Must(source.Page(0, 0))
	if !strings.Contains(got, "interface PetOwner ") || strings.Contains(got, "Cat") {
		t.Errorf("the types of Dog are:\n%s", got)
	}
}

func TestBadOptions(t *testing.T) {
	if language, err := ParseLanguage("GoLang"); language != Go || err != nil {
		t.Errorf("GoLang is %q, %v", language, err)
	}
	if _, err := ParseLanguage("rust"); err == nil {
		t.Error("rust is accepted")
	}
	if _, err := Generate(load("zoo"), Options{Language: Go, Package: "a; func"}); err == nil {
		t.Error("a package name with code in it is accepted")
	}
}
