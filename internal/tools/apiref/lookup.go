package apiref

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// symbolsNamed returns the top-level symbols that text can mean, keeping the most exact.
func (c *catalog) symbolsNamed(text string, inside scopeTest) []item {
	name, arity := parseName(text)
	found := subset.Of(c.byName[strings.ToLower(model.LastName(name))], func(it item) bool {
		full := strings.TrimPrefix(it.Namespace+"."+it.Name, ".")
		inPackage := it.pkg.Name + "." + it.Name
		return inside(it) && (endsWith(it.pkg.Name+"."+full, name) || endsWith(inPackage, name) ||
			it.pkg.Language == model.Go && endsWith(name, inPackage))
	})
	found = subset.Prefer(found, func(it item) bool { return model.LastName(it.Name) == model.LastName(name) })
	found = subset.Prefer(found, func(it item) bool { return arity < 0 || it.arity() == arity })
	found = subset.Prefer(found, func(it item) bool { return strings.EqualFold(it.Name, name) })
	// A simple name does not choose between packages.
	if name != model.LastName(name) || !slices.ContainsFunc(found, func(it item) bool { return it.pkg != found[0].pkg }) {
		found = subset.Prefer(found, func(it item) bool {
			whole, _ := parseName(it.qualifiedName())
			return strings.EqualFold(whole, name)
		})
	}
	if len(found) > 1 && found[0].pkg.Language == model.Go && name != model.LastName(name) {
		// example.com/m/internal/store.Open ends in store.Open too.
		named := c.packagesNamed(strings.TrimSuffix(name, "."+model.LastName(name)))
		found = subset.Prefer(found, func(it item) bool { return slices.Contains(named, it.pkg) })
	}
	var distinct []item
	for _, it := range found {
		if !slices.Contains(distinct, it.unaliased()) {
			distinct = append(distinct, it.unaliased())
		}
	}
	return distinct
}

// resolve returns the symbols that a type_name refers to. There are several only if they have the
// same package, namespace and name, as Task and Task<T> do, or a class and its namespace.
func (c *catalog) resolve(text string, inside scopeTest) ([]item, error) {
	found := c.symbolsNamed(text, inside)
	spelledExactly := slices.ContainsFunc(c.byName[strings.ToLower(model.LastName(text))], func(it item) bool { return it.Name == text && inside(it) })
	// "time" is the package, although it also matches time.Time in another letter case.
	if packages := c.overviewsNamed(text, inside); len(packages) > 0 && !spelledExactly {
		found = packages
	}
	if !slices.ContainsFunc(found, item.isPublic) {
		// A typed Go constant such as time.Second is a member, and wins over an internal name.
		found = append(found, subset.Of(c.findMembers(text, inside), func(it item) bool {
			return len(found) == 0 || it.isPublic() && it.Kind == model.Constant
		})...)
	}
	found = subset.Prefer(found, item.isPublic)
	if len(found) == 0 {
		return nil, c.withProblems(fmt.Errorf("type_name: no type or function %s%s", text, c.typeHint(text, inside)))
	}
	first := found[0]
	if slices.ContainsFunc(found, func(it item) bool {
		return it.pkg != first.pkg || it.owner != first.owner || it.Namespace != first.Namespace || it.Name != first.Name
	}) {
		return nil, fmt.Errorf("type_name: %s is ambiguous; qualify it or give package: %s", text, c.list(found, 10))
	}
	return found, nil
}

// overviewsNamed returns the comments of the packages that text names, in its letter case.
func (c *catalog) overviewsNamed(text string, inside scopeTest) (found []item) {
	for _, pkg := range c.packagesNamed(text) {
		sameCase := strings.HasSuffix(pkg.Name, text) || strings.HasSuffix(text, "/"+pkg.Name)
		if sameCase && !pkg.Doc.Empty() && inside(overview(pkg)) {
			found = append(found, overview(pkg))
		}
	}
	return found
}

// findMembers finds "Type.Member", or a member by its name alone, such as a Go constant.
func (c *catalog) findMembers(text string, inside scopeTest) (found []item) {
	name, _ := parseName(text)
	if owner, isQualified := strings.CutSuffix(name, "."+model.LastName(name)); isQualified {
		for _, it := range c.symbolsNamed(owner, inside) {
			found = append(found, c.membersNamed(it, model.LastName(name))...)
		}
	}
	if len(found) == 0 {
		found = subset.Of(c.membersByName()[model.LastName(name)], func(it item) bool { return inside(it) && endsWith(it.pkg.Name+"."+it.Name, name) })
	}
	return found
}

func (c *catalog) groupMembers() map[string][]item {
	byName := map[string][]item{}
	c.each(func(it item) {
		if it.owner != nil {
			byName[it.Name] = append(byName[it.Name], it)
		}
	})
	return byName
}

func (c *catalog) typeHint(text string, inside scopeTest) string {
	name, _ := parseName(text)
	if elsewhere := c.byName[strings.ToLower(model.LastName(name))]; len(elsewhere) > 0 {
		return " there; closest: " + c.list(subset.Prefer(elsewhere, item.isPublic), 5)
	}
	var names []string
	for _, pkg := range c.packages {
		for _, s := range pkg.Symbols {
			if inside(item{Symbol: s, pkg: pkg}) {
				names = append(names, s.Name)
			}
		}
	}
	if closest := suggest.Closest(model.LastName(name), names, 3); len(closest) > 0 {
		return "; closest: " + strings.Join(closest, ", ")
	}
	return "; try search_api or get_api_index"
}

func (c *catalog) list(items []item, limit int) string {
	names := make([]string, len(items))
	for i, it := range items {
		names[i] = c.displayName(it)
	}
	return suggest.List(names, limit)
}
