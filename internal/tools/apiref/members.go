package apiref

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// members returns a type's own members, then those that its bases add.
func (c *catalog) members(of item) (all []item) {
	seen := map[string]bool{}
	visited := map[*model.Symbol]bool{}
	for queue := []item{of}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if visited[t.Symbol] {
			continue
		}
		visited[t.Symbol] = true
		for _, m := range t.OwnMembers() {
			if t == of || !seen[m.Name] && (m.Kind == model.Method || m.Kind == model.Property || m.Kind == model.Field) {
				all = append(all, item{Symbol: m, pkg: t.pkg, owner: t.Symbol})
			}
		}
		for _, m := range t.OwnMembers() {
			seen[m.Name] = true
		}
		for _, base := range t.Bases {
			// An unqualified base is in the same package.
			found := c.symbolsNamed(base, func(it item) bool { return it.pkg == t.pkg || strings.Contains(base, ".") })
			found = subset.Prefer(found, func(it item) bool { return it.Namespace == t.Namespace })
			found = subset.Prefer(found, item.isPublic)
			// A TypeScript interface may share its name with a variable.
			found = subset.Prefer(found, func(it item) bool { return it.Kind != model.Variable && it.Kind != model.Constant })
			if len(found) == 1 {
				queue = append(queue, found[0])
			}
		}
	}
	return all
}

// membersNamed finds a member, or a type nested in of.
func (c *catalog) membersNamed(of item, text string) []item {
	name, _ := parseName(text)
	if slices.Contains([]string{"#ctor", ".ctor", "ctor"}, name) {
		name = "constructor"
	}
	all := append(c.members(of), nested(of)...)
	for _, matches := range []func(m item) bool{
		func(m item) bool { return m.Name == name || m.Name == text },
		func(m item) bool { return strings.EqualFold(m.Name, name) },
		func(m item) bool {
			return m.Kind == model.Constructor && (name == "new" || name == model.LastName(of.Name))
		},
		// An explicit implementation is named "IDisposable.Dispose", and a nested type "Outer.Inner".
		func(m item) bool {
			return endsWith(m.Name, name) || strings.Contains(m.Name, ".") && endsWith(name, m.Name)
		},
	} {
		if found := subset.Of(all, matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

// nested returns what is declared directly inside a type, namespace or package.
func nested(of item) (all []item) {
	for _, s := range of.pkg.Symbols {
		for it := range (item{Symbol: s, pkg: of.pkg}).exports {
			inType := it.Namespace == of.Namespace && strings.HasPrefix(it.Name, of.Name) && it.Name == of.Name+"."+model.LastName(it.Name)
			if inType || of.Kind == model.Overview {
				all = append(all, it)
			}
		}
	}
	return all
}
