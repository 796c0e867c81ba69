package apiref

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// allInternal, as the argument "package", stands for every package that the index leaves out.
const allInternal = "internal"

// A scopeTest tells the items of the package or namespace that a caller named.
type scopeTest func(item) bool

// find returns the item under the first of its names that is in the scope.
func (inside scopeTest) find(it item) (item, bool) {
	if inside(it) {
		return it, true
	}
	if len(it.topLevel().Aliases) > 0 {
		for export := range (item{Symbol: it.topLevel(), pkg: it.pkg}).exports {
			if inside(export) {
				return export, true
			}
		}
	}
	return it, false
}

// has reports whether the item is in the scope under any of its names.
func (inside scopeTest) has(it item) bool {
	_, found := inside.find(it)
	return found
}

// scopeFilter returns the test for the argument "package".
func (c *catalog) scopeFilter(name string) (scopeTest, error) {
	name = strings.TrimSpace(name)
	if name == "" {
		return func(item) bool { return true }, nil
	}
	known := c.scopeNames()
	if prose.IsOneOf(name, known...) && (name != allInternal || len(c.packagesBelow(name)) == 0) {
		return func(it item) bool { return prose.IsOneOf(name, it.pkg.Name, it.topLevel().Namespace) }, nil
	}
	packages := c.packagesNamed(name)
	if len(packages) == 0 || name == allInternal {
		packages = c.packagesBelow(name)
	}
	if len(packages) == 0 {
		return nil, c.withProblems(fmt.Errorf("package: no package or namespace %s%s", name, suggest.Hint(name, known)))
	}
	return func(it item) bool { return slices.Contains(packages, it.pkg) }, nil
}

// findScopeNames returns the names of the packages and namespaces, sorted.
func (c *catalog) findScopeNames() []string {
	names := map[string]bool{}
	for _, pkg := range c.packages {
		names[pkg.Name] = true
		for _, s := range pkg.Symbols {
			for it := range (item{Symbol: s, pkg: pkg}).exports {
				names[cmp.Or(it.Namespace, pkg.Name)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// packagesNamed finds packages by their name, its last parts, or an import path that ends in it.
func (c *catalog) packagesNamed(name string) []*model.Package {
	found := subset.Of(c.packages, func(pkg *model.Package) bool { return endsWith(pkg.Name, name) })
	if len(found) > 0 {
		found = subset.Prefer(found, func(pkg *model.Package) bool { return len(pkg.Name) == len(name) })
		return subset.Prefer(found, func(pkg *model.Package) bool { return !pkg.Internal })
	}
	found = subset.Of(c.packages, func(pkg *model.Package) bool { return endsWith(name, pkg.Name) })
	slices.SortFunc(found, func(a, b *model.Package) int { return len(b.Name) - len(a.Name) })
	return found[:min(len(found), 1)]
}

// packagesBelow finds the packages in a folder that is none itself.
func (c *catalog) packagesBelow(folder string) []*model.Package {
	return subset.Of(c.packages, func(pkg *model.Package) bool {
		return folder == allInternal && pkg.Internal || strings.Contains("/"+pkg.Name+"/", "/"+strings.Trim(folder, "/")+"/")
	})
}
