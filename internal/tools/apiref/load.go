package apiref

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/text/indexfile"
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

// loadUnits groups the entries into units and reads them. Unchanged units are taken from previous, and all of them from an
// index file if there is one. The slot is the place for what is built from them.
func loadUnits(contents library.Contents, previous []*unit) ([]*unit, indexfile.Slot) {
	units := groupUnits(contents.Entries)
	var entries []library.Entry
	for _, u := range units {
		entries = append(entries, u.entries...)
	}
	slot := contents.Slot(slices.Values(entries)).Part("reference")
	packages := indexfile.Open(slot, codePackages, func() *[]*model.Package {
		again := groupUnits(contents.Entries)
		cores.Each(len(again), func(i int) { again[i].read() })
		return packagesOf(again)
	})
	known := map[string]*unit{}
	for _, u := range previous {
		known[u.name] = u
	}
	cores.Each(len(units), func(i int) {
		switch u := units[i]; {
		case known[u.name] != nil && slices.Equal(known[u.name].entries, u.entries):
			units[i] = known[u.name]
		case packages != nil && (*packages)[i] != nil:
			u.keep((*packages)[i])
		default:
			u.read()
		}
	})
	if packages == nil {
		indexfile.Save(slot, codePackages, packagesOf(units))
	}
	for _, u := range units {
		if u.problems != nil {
			slot.Version += fmt.Sprint(u.problems)
		}
	}
	return units, slot
}

// packagesOf has nil for a unit with problems, which is always read anew, since errors are not stored.
func packagesOf(units []*unit) *[]*model.Package {
	packages := make([]*model.Package, len(units))
	for i, u := range units {
		if u.problems == nil {
			packages[i] = cmp.Or(u.pkg, &model.Package{})
		}
	}
	return &packages
}

func codePackages(packages *[]*model.Package, c *indexfile.Coder) {
	indexfile.Pointers(c, packages, (*model.Package).Code)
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
	var pkg *model.Package
	var err error
	if dir, isFolder := strings.CutSuffix(u.name, "/"); isFolder {
		pkg, err = u.readGo(dir)
	} else {
		pkg, err = readFile(u.entries[0])
	}
	u.report(err)
	u.keep(pkg)
}

func (u *unit) keep(pkg *model.Package) {
	if pkg != nil && (len(pkg.Symbols) > 0 || !pkg.Doc.Empty()) {
		u.pkg = pkg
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
	units, _ := loadUnits(contents, nil)
	for _, u := range units {
		if u.pkg != nil {
			files += len(u.entries) - len(u.problems)
		}
		problems = append(problems, u.problems...)
	}
	return files, problems
}
