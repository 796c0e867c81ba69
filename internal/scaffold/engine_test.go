package scaffold

import (
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/apishelf/apishelf"
	"github.com/apishelf/apishelf/internal/fixture"
)

// listed returns what the go command says of the packages that a starter links, on any system.
func listed(t *testing.T, format string) []string {
	var lines []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "../..", "../guard", "../sample")
		list.Env = append(list.Environ(), "GOOS="+system)
		lines = append(lines, strings.Fields(string(fixture.Must(list.Output())))...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func sameSet(t *testing.T, got, want []string, advice string) {
	t.Helper()
	without := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(item string) bool { return slices.Contains(b, item) })
	}
	if missing, extra := without(want, got), without(got, want); len(missing)+len(extra) > 0 {
		t.Errorf("%s: add %v, drop %v", advice, missing, extra)
	}
}

func TestEmbeddedSourceIsTheImportGraph(t *testing.T) {
	const ours = "github.com/apishelf/apishelf"
	want := listed(t, `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`)
	needed := listed(t, `{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}`)
	var got []string
	fixture.Check(t, fs.WalkDir(apishelf.Source(), ".", func(name string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			got = append(got, ours+"/"+name)
		}
		if dir := path.Join(ours, path.Dir(name)); path.Ext(name) == ".go" && !slices.Contains(needed, dir) {
			t.Errorf("source.go embeds %s, which nothing imports", name)
		}
		return err
	}))
	sameSet(t, got, want, "the go:embed lines of source.go")
}

func TestGoModPinsExactlyWhatIsLinked(t *testing.T) {
	dir := t.TempDir()
	fixture.Must(Starter(t.Context(), Target{Dir: dir}))
	var got []string
	for _, r := range fixture.Must(modfile.Parse("go.mod", []byte(tree(t, dir)["go.mod"]), nil)).Require {
		got = append(got, r.Mod.String())
	}
	sameSet(t, got, listed(t, `{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}{{end}}{{end}}`), "indirectModules")
}
