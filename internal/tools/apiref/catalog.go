package apiref

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// A catalog is a library's API reference at one moment.
type catalog struct {
	units []*unit
	// packages are sorted by name, internal ones last. Files that describe the same package are merged.
	packages []*model.Package
	problems []error
	// byName has the top-level symbols by the last part of their names, in lower case.
	byName        map[string][]item
	membersByName func() map[string][]item
	scopeNames    func() []string
	docSources    func() *docSources
	ranking       func() *ranking
}

// An item is a symbol with its place in the catalog.
type item struct {
	*model.Symbol
	pkg   *model.Package
	owner *model.Symbol // of a member
	// original is set if Symbol is a copy under one of its aliases.
	original *model.Symbol
}

func newCatalog(contents library.Contents, previous *catalog) *catalog {
	c := &catalog{problems: contents.Problems, byName: map[string][]item{}}
	if previous != nil {
		c.units = previous.units
	}
	var slot indexfile.Slot
	c.units, slot = loadUnits(contents, c.units)
	// In a module that exports nothing, the internal packages are all there is to ask about.
	hasPublic := slices.ContainsFunc(c.units, func(u *unit) bool {
		return u.pkg != nil && u.pkg.Language == model.Go && !u.pkg.Internal && len(u.pkg.Symbols) > 0
	})
	merged := map[[2]string]*model.Package{}
	for _, u := range c.units {
		c.problems = append(c.problems, u.problems...)
		if u.pkg == nil {
			continue
		}
		key := [2]string{u.pkg.Name, string(u.pkg.Language)}
		if merged[key] == nil {
			merged[key] = &model.Package{Name: u.pkg.Name, Language: u.pkg.Language, Internal: u.pkg.Internal && hasPublic, Doc: u.pkg.Doc}
			c.packages = append(c.packages, merged[key])
		}
		c.add(merged[key], u.pkg.Symbols)
	}
	slices.SortStableFunc(c.packages, func(a, b *model.Package) int {
		switch {
		case a.Internal == b.Internal:
			return cmp.Compare(a.Name, b.Name)
		case a.Internal:
			return 1
		}
		return -1
	})
	c.membersByName = sync.OnceValue(c.groupMembers)
	c.scopeNames = sync.OnceValue(c.findScopeNames)
	c.docSources = sync.OnceValue(c.findDocSources)
	c.ranking = sync.OnceValue(func() *ranking { return c.newRanking(slot.Part("words")) })
	return c
}

// add skips the symbols that pkg already has: a .NET package ships one file for each target framework,
// and a Go package declares a name once for each platform.
func (c *catalog) add(pkg *model.Package, symbols []*model.Symbol) {
	identity := func(s *model.Symbol) [4]string { return [4]string{s.Namespace, s.Name, s.TypeParams, string(s.Kind)} }
	present := map[[4]string]bool{}
	for _, s := range pkg.Symbols {
		present[identity(s)] = true
	}
	for _, s := range symbols {
		if present[identity(s)] {
			continue
		}
		present[identity(s)] = true
		pkg.Symbols = append(pkg.Symbols, s)
		for it := range (item{Symbol: s, pkg: pkg}).exports {
			key := strings.ToLower(model.LastName(it.Name))
			c.byName[key] = append(c.byName[key], it)
		}
	}
}

// topItems returns each package's comment and then its top-level symbols.
func (c *catalog) topItems() (tops []item) {
	for _, pkg := range c.packages {
		if !pkg.Doc.Empty() {
			tops = append(tops, overview(pkg))
		}
		for _, s := range pkg.Symbols {
			tops = append(tops, item{Symbol: s, pkg: pkg})
		}
	}
	return tops
}

// each visits every top-level item, followed by its own members.
func (c *catalog) each(visit func(item)) {
	for _, top := range c.topItems() {
		for _, it := range top.withMembers {
			visit(it)
		}
	}
}

// noMember is the position of a top-level item among its members.
const noMember = -1

// withMembers yields a top-level item and then its own members, with their positions.
func (it item) withMembers(yield func(int, item) bool) {
	if !yield(noMember, it) {
		return
	}
	for i, m := range it.OwnMembers() {
		// A Go constructor is listed under its type and in the package. Visit it only once.
		if m.From == "" && m.Kind != model.Function && !yield(i, it.member(i)) {
			return
		}
	}
}

func (it item) member(position int) item {
	if position == noMember {
		return it
	}
	return item{Symbol: it.OwnMembers()[position], pkg: it.pkg, owner: it.Symbol}
}

// withProblems adds the files that could not be read to a "not found" error, since they may be the cause.
func (c *catalog) withProblems(err error) error {
	if len(c.problems) == 0 {
		return err
	}
	return errors.Join(err, errors.New(library.Warnings(c.problems)))
}

// overview returns the item that stands for a package itself.
func overview(pkg *model.Package) item {
	decl := model.Decl{Signature: pkg.Name, Doc: pkg.Doc}
	return item{Symbol: &model.Symbol{Kind: model.Overview, Name: pkg.Name, Decls: []model.Decl{decl}}, pkg: pkg}
}

func (it item) isPublic() bool { return !it.pkg.Internal }

// exports yields the item under its own name, and then under each of its aliases.
func (it item) exports(yield func(item) bool) {
	if !yield(it) {
		return
	}
	for _, alias := range it.Aliases {
		renamed := *it.Symbol
		renamed.Namespace = alias.Namespace
		renamed.Name = alias.Name
		renamed.Aliases = nil
		if !yield(item{Symbol: &renamed, pkg: it.pkg, original: it.Symbol}) {
			return
		}
	}
}

// unaliased returns the item under its own name.
func (it item) unaliased() item {
	return item{Symbol: cmp.Or(it.original, it.Symbol), pkg: it.pkg, owner: it.owner}
}

// otherNames returns what the symbol is renamed to where it is exported again.
func (it item) otherNames() (names []string) {
	for _, alias := range it.Aliases {
		name := model.LastName(alias.Name)
		if name != model.LastName(it.Name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// topLevel returns the item itself, or the type of a member.
func (it item) topLevel() *model.Symbol { return cmp.Or(it.owner, it.Symbol) }

// localName returns the name within the package's namespace: "List<T>.Add".
func (it item) localName() string {
	name := it.topLevel().Name + it.topLevel().TypeParams
	if it.owner != nil {
		name += "." + it.Name
	}
	return name
}

// qualifiedName returns the name that the item's language gives it from outside.
func (it item) qualifiedName() string {
	if it.pkg.Language == model.Go && it.Kind != model.Overview {
		return it.pkg.Name + "." + it.localName()
	}
	return strings.TrimPrefix(it.topLevel().Namespace+"."+it.localName(), ".")
}

// displayName returns the qualified name, followed by the package if the name does not show it.
func (c *catalog) displayName(it item) string {
	name := it.qualifiedName()
	if len(c.packages) == 1 || name == it.pkg.Name || strings.HasPrefix(name, it.pkg.Name+".") {
		return name
	}
	return name + " (package " + it.pkg.Name + ")"
}
