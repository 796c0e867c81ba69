package library

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

// includesOf serves .site/docs of a new origin, and returns the includes of its page.
func includesOf(t *testing.T) (origin string, folder *Folder, includes *Includes) {
	dir := t.TempDir()
	for _, name := range []string{
		"private.txt", "origin/.site/docs/a.md", "origin/.site/docs/.env", "origin/src/a.py", "origin/.git/config",
		"origin/node_modules/a.js", "origin/cache/CACHEDIR.TAG", "origin/cache/v1/spec",
	} {
		fixture.Fill(t, dir, name, "text")
	}
	origin = filepath.Join(dir, "origin")
	folder = diskFolder(origin)
	folder.name = ".site/docs"
	listing, err := folder.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	page, includes := merge([]*Listing{listing})[0].Includes()
	if page != ".site/docs/a.md" {
		t.Errorf("the page is at %s", page)
	}
	return origin, folder, includes
}

func TestIncludesStayInTheOriginAndReadNothingHidden(t *testing.T) {
	origin, _, includes := includesOf(t)
	for link, target := range map[string]string{"out": "..", "env": ".site/docs/.env", "code": "src", ".alias": "src"} {
		if err := os.Symlink(target, filepath.Join(origin, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	for name, want := range map[string]error{
		".site/docs/a.md": nil, "src/a.py": nil, "code/a.py": nil, "../origin/src/a.py": nil,
		"../private.txt": fs.ErrNotExist, "src": fs.ErrNotExist, "out/private.txt": errOutside,
		".site/docs/.env": errHidden, "env": errHidden, ".alias/a.py": errHidden, ".git/config": errHidden,
		"node_modules/a.js": errHidden, "cache/v1/spec": errHidden,
	} {
		if text, err := includes.Read(name, 100); !errors.Is(err, want) || (err == nil) != (string(text) == "text") {
			t.Errorf("%s: got %q, %v; want %v", name, text, err, want)
		}
	}
	if _, err := includes.Read("src/a.py", 3); err == nil {
		t.Error("a file past the limit was read")
	}
}

func TestAnIncludedFileOutsideTheFolderChangesTheListing(t *testing.T) {
	origin, folder, includes := includesOf(t)
	for _, name := range []string{"src/a.py", "src/new.py"} {
		_, _ = includes.Read(name, 100)
		before, _ := folder.List(t.Context())
		if same, _ := folder.List(t.Context()); same != before || includes.Changed() {
			t.Errorf("%s: a change without an edit", name)
		}
		fixture.Fill(t, origin, name, "edited")
		if after, _ := folder.List(t.Context()); after == before || !includes.Changed() {
			t.Errorf("%s: the edit was missed", name)
		}
	}
}
