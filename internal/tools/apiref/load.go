package apiref

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tools/apiref/gosource"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
	"github.com/apishelf/apishelf/internal/tools/apiref/typedoc"
	"github.com/apishelf/apishelf/internal/tools/apiref/xmldoc"
)

// A unit is what is read as a whole: one JSON or XML file, or the Go files of one folder.
type unit struct {
	// name is that of the file, or of the folder followed by a slash.
	name     string
	entries  []library.Entry
	pkg      *model.Package // nil if there is nothing to show
	problems []error
}

// loadUnits groups the entries into units and reads them. Unchanged units are taken from previous.
func loadUnits(entries []library.Entry, previous []*unit) []*unit {
	known := map[string]*unit{}
	for _, u := range previous {
		known[u.name] = u
	}
	units := groupUnits(entries)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, u := range units {
		if old := known[u.name]; old != nil && slices.Equal(old.entries, u.entries) {
			units[i] = old
		} else {
			group.Go(func() error { u.read(); return nil })
		}
	}
	_ = group.Wait() // each unit keeps its own problems
	return units
}

// groupUnits puts the shallowest first: those win over copies in sub-folders, such as translations.
func groupUnits(entries []library.Entry) (units []*unit) {
	byName := map[string]*unit{}
	for _, entry := range entries {
		name := entry.Name
		switch ext := strings.ToLower(path.Ext(name)); {
		case gosource.Wanted(name):
			name = path.Dir(name) + "/"
		case ext != ".json" && ext != ".xml", strings.Contains("/"+name, "/testdata/"):
			continue
		}
		if byName[name] == nil {
			byName[name] = &unit{name: name}
			units = append(units, byName[name])
		}
		byName[name].entries = append(byName[name].entries, entry)
	}
	depth := func(u *unit) int { return strings.Count(u.name, "/") }
	slices.SortStableFunc(units, func(a, b *unit) int { return cmp.Compare(depth(a), depth(b)) })
	return units
}

func (u *unit) read() {
	// This runs outside the tool call, where a panic in a parser would end the server.
	defer func() {
		if cause := recover(); cause != nil {
			u.report(fmt.Errorf("%s: could not be read: %v", u.name, cause))
		}
	}()
	var err error
	if dir, isFolder := strings.CutSuffix(u.name, "/"); isFolder {
		u.pkg, err = u.readGo(dir)
	} else {
		u.pkg, err = readFile(u.entries[0])
	}
	u.report(err)
	if u.pkg != nil && len(u.pkg.Symbols) == 0 && u.pkg.Doc.Empty() {
		u.pkg = nil
	}
}

func (u *unit) report(problem error) {
	if problem != nil {
		u.problems = append(u.problems, problem)
	}
}

func (u *unit) readGo(dir string) (*model.Package, error) {
	folder := gosource.NewFolder()
	for _, entry := range u.entries {
		text, err := entry.Text()
		if err == nil {
			err = folder.Add(entry.Name, text)
		}
		u.report(err)
	}
	return folder.Package(dir)
}

// readFile returns nil and no error for JSON or XML that is not meant as a reference, such as a package.json.
func readFile(entry library.Entry) (*model.Package, error) {
	text, err := entry.Text()
	if err != nil {
		return nil, err
	}
	ext := path.Ext(entry.Name)
	read := xmldoc.Read
	if strings.EqualFold(ext, ".json") {
		read = typedoc.Read
	}
	pkg, err := read(text, strings.TrimSuffix(path.Base(entry.Name), ext))
	if err == nil || errors.Is(err, model.ErrOtherFormat) {
		return pkg, nil
	}
	if cause := tree.CheckEncoding(entry.Name, text); cause != nil {
		return nil, cause
	}
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed {
		if _, located := tree.ParseJSON(entry.Name, text); located != nil {
			return nil, located
		}
	}
	return nil, fmt.Errorf("%s: %w", entry.Name, err)
}

// Servable reads the files of one source. It returns how many of them give the tools something to show,
// and what is wrong with the references that could not be read.
func Servable(contents library.Contents) (files int, problems []error) {
	for _, u := range loadUnits(contents.Entries, nil) {
		if u.pkg != nil {
			files += len(u.entries) - len(u.problems)
		}
		problems = append(problems, u.problems...)
	}
	return files, problems
}
