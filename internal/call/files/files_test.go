package files

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fixture"
)

func save(t *testing.T, f Folders, caller, name string) string {
	t.Helper()
	draft, err := f.Create(caller, name)
	fixture.Check(t, err)
	defer draft.Close()
	fixture.Must(io.WriteString(draft, caller+"'s"))
	return fixture.Must(draft.Keep()).File
}

func opens(f Folders, caller, name string) bool {
	file, ok := f.Open(caller, name)
	return ok && file.Close() == nil
}

func link(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func TestBadNamesAreRefusedAndLeaveNothing(t *testing.T) {
	parent := t.TempDir()
	f := Folders{Download: filepath.Join(parent, "in"), Ledger: &Ledger{}}
	fixture.Fill(t, f.Download, "kept", "mine")
	link(t, parent, filepath.Join(f.Download, "out"))
	link(t, "missing", filepath.Join(f.Download, "dangling"))
	for _, name := range []string{
		"kept", "kept/a", "dangling", "out/a", "../a", "a/../../a", filepath.Join(parent, "a"), ".", "a/", "a\nb", "new/" + strings.Repeat("a", 300),
	} {
		if _, err := f.Create("", name); err == nil {
			t.Errorf("%q is accepted", name)
		}
	}
	fixture.Must(f.Create("", "new/dropped")).Close()
	if left := fixture.Must(os.ReadDir(f.Download)); len(left) != 3 {
		t.Errorf("the folder has %v", left)
	}
}

func TestNameTakenMeanwhileIsNotReplaced(t *testing.T) {
	f := Folders{Download: t.TempDir(), Ledger: &Ledger{}}
	draft := fixture.Must(f.Create("", "sub/a.zip"))
	defer draft.Close()
	first := save(t, f, "", filepath.Join(f.Download, "sub/a.zip"))
	second := fixture.Must(draft.Keep()).File
	if string(fixture.Must(os.ReadFile(first))) != "'s" || second != filepath.Join(f.Download, "sub/2-a.zip") {
		t.Errorf("saved %s and %s", first, second)
	}
}

func TestUploadsStayBelowTheirFolder(t *testing.T) {
	parent := t.TempDir()
	fixture.Fill(t, parent, "up/a", "", "outside", "", "down/private", "")
	f := Folders{Upload: filepath.Join(parent, "up"), Download: filepath.Join(parent, "down"), Ledger: &Ledger{}}
	link(t, filepath.Join(parent, "outside"), filepath.Join(f.Upload, "link"))
	for name, want := range map[string]bool{
		"a": true, filepath.Join(f.Upload, "a"): true, save(t, f, "", "saved"): true, "saved": true,
		".": false, "../outside": false, filepath.Join(parent, "outside"): false, "link": false,
		"private": false, filepath.Join(f.Download, "private"): false,
	} {
		if opens(f, "", name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}

func TestCallersCannotReachEachOthersFiles(t *testing.T) {
	parent := t.TempDir()
	f := Folders{Upload: parent, Download: filepath.Join(parent, "down"), Ledger: &Ledger{}}
	anns := save(t, f, "ann", "a")
	relative := fixture.Must(filepath.Rel(parent, anns))
	link(t, filepath.Dir(relative), filepath.Join(parent, "link"))
	for _, name := range []string{anns, "a", relative, "link/a", "../" + folderOf("ann") + "/a"} {
		if opens(f, "bob", name) || !opens(f, "ann", name) {
			t.Errorf("%s is not Ann's alone", name)
		}
	}
	if _, err := f.Create("bob", filepath.Join(filepath.Dir(anns), "b")); err == nil || save(t, f, "bob", "a") == anns {
		t.Error("Bob saves in Ann's folder")
	}
	if opens(Folders{Ledger: f.Ledger}, "bob", save(t, f, "", "local")) {
		t.Error("Bob reaches the local user's file")
	}
	otherAPI := Folders{Ledger: f.Ledger}
	replica := Folders{Download: f.Download, Ledger: &Ledger{}}
	if !opens(otherAPI, "ann", anns) || !opens(replica, "ann", anns) || opens(otherAPI, "bob", anns) || opens(replica, "bob", anns) {
		t.Error("the file is not Ann's alone on another API or replica")
	}
}

func TestOnlyTheCacheIsTrimmed(t *testing.T) {
	for _, f := range []Folders{{Cache: t.TempDir()}, {Download: t.TempDir()}} {
		f.Ledger = &Ledger{}
		old := save(t, f, "", "old")
		large := save(t, f, "", "large")
		fixture.Check(t, os.Truncate(large, maxCachedBytes+1))
		fixture.Check(t, os.Chtimes(large, time.Time{}, time.Now().Add(-time.Hour)))
		latest := save(t, f, "", "new")
		fixture.Check(t, os.Chtimes(old, time.Time{}, time.Now().Add(-maxCachedAge-time.Hour)))
		for n := range filesBetweenTrims {
			save(t, f, "", fmt.Sprint("newer", n))
		}
		if isKept := f.Cache == ""; opens(f, "", old) != isKept || opens(f, "", large) != isKept || !opens(f, "", latest) {
			t.Errorf("%+v: the wrong files are left", f)
		}
	}
}

func TestTrimsAreSpacedOut(t *testing.T) {
	var s trimSchedule
	if !s.isDueAfter(1) || s.isDueAfter(1) {
		t.Error("want a trim after the first save, and none after the second")
	}
	if !s.isDueAfter(bytesBetweenTrims) {
		t.Error("want a trim after a large file")
	}
	s.last = s.last.Add(-timeBetweenTrims)
	if !s.isDueAfter(1) {
		t.Error("want a trim after a pause")
	}
}

func TestCacheIsPrivateAndOutlivesARun(t *testing.T) {
	f := Folders{Cache: t.TempDir(), Ledger: &Ledger{}}
	first := save(t, f, "", "a")
	for path, want := range map[string]fs.FileMode{first: 0o600, filepath.Dir(first): 0o700} {
		if got := fixture.Must(os.Stat(path)).Mode().Perm(); got != want && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %o", path, got)
		}
	}
	f.Ledger = &Ledger{}
	if save(t, f, "", "a") == first || !opens(f, "", first) {
		t.Error("a later run lacks the name, or the file")
	}
}
