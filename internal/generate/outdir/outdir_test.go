package outdir

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

const marked = "// " + Marker + "\n"

// contents returns every file's text, and "/" for every folder.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			all[name] = "/"
			return nil
		}
		data, _ := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(data)
		return err
	})
	fixture.Check(t, err)
	return all
}

// writePart writes the files as the only part of a module.
func writePart(dir string, files []File, force bool) ([]string, error) {
	return Write(Module{Dir: dir, Path: "example.com/m"}, []Part{{Dir: ".", Files: files}}, force)
}

func write(t *testing.T, dir string, files ...File) []string {
	t.Helper()
	kept, err := writePart(dir, files, false)
	fixture.Check(t, err)
	return kept
}

func TestWhoseFileItIs(t *testing.T) {
	const conflict = ""
	for name, c := range map[string]struct {
		kind                Kind
		first, edited, want string
	}{
		"untouched":               {Essential, "old", "old", "new"},
		"checked out on Windows":  {Essential, "old\n", "old\r\n", "new"},
		"edited under the marker": {Editable, marked, marked + "mine", "new"},
		"marker deleted":          {Editable, marked, "mine", "mine"},
		"essential and edited":    {Essential, "old", "mine", conflict},
		"never generated":         {Editable, "", "mine", conflict},
		"manifest lost":           {Essential, "", marked, "new"},
		"optional":                {Optional, "", "mine", "mine"},
		"merged":                  {Merged, "old", "mine", "new"},
		"another module":          {Merged, "", "mine", conflict},
		"gift":                    {Initial, "old", "old", conflict},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if c.first != "" {
				write(t, dir, File{"f", []byte(c.first), c.kind})
			}
			fixture.Fill(t, dir, "f", c.edited)
			before := contents(t, dir)
			next := []File{{Path: "a/other"}, {"f", []byte("new"), c.kind}}
			for range 2 {
				kept, err := writePart(dir, next, false)
				switch after := contents(t, dir); {
				case c.want == conflict && (err == nil || !strings.Contains(err.Error(), "--force") || !maps.Equal(before, after)):
					t.Errorf("got error %v and %v, want a refusal and %v", err, after, before)
				case c.want != conflict && (err != nil || after["f"] != c.want || slices.Contains(kept, "f") != (c.want == "mine")):
					t.Errorf("got %q, kept %v, error %v; want %q", after["f"], kept, err, c.want)
				}
			}
			if _, err := writePart(dir, next, true); err != nil || contents(t, dir)["f"] != "new" {
				t.Errorf("force did not replace the file: %v", err)
			}
		})
	}
}

func TestOnlyGeneratedFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, File{Path: "gone/deep/a"}, File{Path: "shared/b"}, File{Path: "edited"}, File{Path: "gift", Kind: Initial})
	fixture.Fill(t, dir, "shared/mine", "mine")
	fixture.Fill(t, dir, "edited", "mine")
	write(t, dir, File{Path: "next"})
	got := slices.Sorted(maps.Keys(contents(t, dir)))
	want := []string{".", manifestName, "edited", "gift", "next", "shared", "shared/mine"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFailureHalfwayRestoresEverything(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, File{Path: "a", Data: []byte("old")}, File{Path: "stale/b"})
	before := contents(t, dir)
	// The last file needs a folder where the one before it has just put a file.
	files := []File{{Path: "a", Data: []byte("new")}, {Path: "fresh/c"}, {Path: "fresh/c/d"}}
	if _, err := writePart(dir, files, true); err == nil || !maps.Equal(contents(t, dir), before) {
		t.Errorf("got error %v and %v, want an error and %v", err, contents(t, dir), before)
	}
	if _, err := writePart(filepath.Join(dir, "new", "out"), files, true); err == nil || !maps.Equal(contents(t, dir), before) {
		t.Errorf("got error %v and %v, want an error and no new folder", err, contents(t, dir))
	}
}

func TestNothingOutsideTheFolderIsTouched(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	fixture.Fill(t, parent, "outside/a", marked)
	fixture.Fill(t, dir, manifestName, `{"version": 1, "files": {"../outside/a": ""}}`)
	write(t, dir, File{Path: "b"})
	if err := os.Symlink(filepath.Join(parent, "outside"), filepath.Join(dir, "link")); err == nil {
		if _, err := writePart(dir, []File{{Path: "link/a"}}, true); err == nil {
			t.Error("wrote through a link that leads outside")
		}
	}
	if contents(t, parent)["outside/a"] != marked {
		t.Error("the file outside has changed")
	}
}

func TestManifestOfAnotherFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	fixture.Fill(t, dir, manifestName, `{"version": 2}`)
	if _, err := writePart(dir, nil, false); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v, want the format named", err)
	}
}
