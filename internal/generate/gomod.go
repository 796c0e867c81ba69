package generate

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/apishelf/apishelf/internal/generate/outdir"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// A hostModule is the module that the output is, or becomes, part of.
type hostModule struct {
	dir  string
	file *modfile.File
	// sums is the text of its go.sum.
	sums string
}

// readModule returns the module whose root is dir, or an error that is [fs.ErrNotExist].
func readModule(dir string) (*hostModule, error) {
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &hostModule{dir, file, string(sums)}, nil
}

// findModule returns the module that dir, which need not exist, lies in, and the import path of dir.
func findModule(dir string) (m *hostModule, importPath string, err error) {
	at, err := filepath.Abs(dir)
	if err != nil {
		return nil, "", err
	}
	below := ""
	for {
		switch m, err := readModule(at); {
		case err == nil:
			return m, path.Join(m.path(), below), nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, "", err
		case at == filepath.Dir(at):
			return nil, "", fmt.Errorf("%s is not inside a Go module: run go mod init there or above, or use -mode=proxy for a module of its own", dir)
		}
		below = path.Join(filepath.Base(at), below)
		at = filepath.Dir(at)
	}
}

func (m *hostModule) path() string { return m.file.Module.Mod.Path }

// unmet returns the requirements of the engine that the module does not meet yet.
func (m *hostModule) unmet(e *engine) []*modfile.Require {
	return slices.DeleteFunc(e.requirements(), func(wanted *modfile.Require) bool {
		return slices.ContainsFunc(m.file.Require, func(has *modfile.Require) bool {
			return has.Mod.Path == wanted.Mod.Path && semver.Compare(has.Mod.Version, wanted.Mod.Version) >= 0
		})
	})
}

func (m *hostModule) lacksGo(e *engine) bool {
	return m.file.Go == nil || version.Compare("go"+m.file.Go.Version, "go"+e.module.Go.Version) < 0
}

// goGet returns the arguments of the "go get" that lets the module build the engine, if it needs any.
func (m *hostModule) goGet(e *engine) []string {
	var args []string
	if m.lacksGo(e) {
		args = append(args, "go@"+e.module.Go.Version)
	}
	for _, r := range m.unmet(e) {
		args = append(args, r.Mod.String())
	}
	return args
}

// pinned returns go.mod and go.sum with the engine's requirements added or raised. With them the
// module builds before any "go mod tidy", and from the very code that apishelf was tested with.
func (m *hostModule) pinned(e *engine) ([]outdir.File, error) {
	if m.lacksGo(e) {
		if err := m.file.AddGoStmt(e.module.Go.Version); err != nil {
			return nil, err
		}
	}
	ourSums, err := fs.ReadFile(e.source, "go.sum")
	if err != nil {
		return nil, err
	}
	unmet := m.unmet(e)
	requirements := e.requirements()
	sums := prose.Lines(m.sums)
	for _, line := range prose.Lines(string(ourSums)) {
		if slices.ContainsFunc(requirements, func(r *modfile.Require) bool { return isSumOf(line, r.Mod) }) && !slices.Contains(sums, line) {
			sums = append(sums, line)
		}
	}
	if len(unmet) > 0 {
		slices.Sort(sums)
		m.file.SetRequireSeparateIndirect(append(unmet, slices.DeleteFunc(slices.Clone(m.file.Require), func(has *modfile.Require) bool {
			return slices.ContainsFunc(unmet, func(r *modfile.Require) bool { return r.Mod.Path == has.Mod.Path })
		})...))
		m.file.Cleanup()
	}
	text, err := m.file.Format()
	return []outdir.File{
		{Path: "go.mod", Data: text, Kind: outdir.Merged},
		{Path: "go.sum", Data: []byte(strings.Join(sums, "\n") + "\n"), Kind: outdir.Merged},
	}, err
}

func isSumOf(line string, m module.Version) bool {
	rest, ok := strings.CutPrefix(line, m.Path+" "+m.Version)
	return ok && (strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "/go.mod "))
}
