package apiref

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

const (
	// maxInheritance ends a cycle of comments that inherit from each other.
	maxInheritance = 8
	// inheritedLabel labels the note that says where an inherited comment came from.
	inheritedLabel = "docs from"
)

// A docSource is a declaration whose documentation another may inherit.
type docSource struct {
	item
	decl model.Decl
}

type docSources struct {
	byID          map[string][]docSource
	byOverrideKey map[string][]docSource // only those with a comment of their own
}

func (c *catalog) findDocSources() *docSources {
	d := &docSources{byID: map[string][]docSource{}, byOverrideKey: map[string][]docSource{}}
	c.each(func(it item) {
		for _, decl := range it.Decls {
			if decl.ID != "" {
				d.byID[decl.ID] = append(d.byID[decl.ID], docSource{it, decl})
			}
			if decl.OverrideKey != "" && decl.Doc.Text != "" {
				d.byOverrideKey[decl.OverrideKey] = append(d.byOverrideKey[decl.OverrideKey], docSource{it, decl})
			}
		}
	})
	return d
}

// doc returns a declaration's documentation, with what it inherits filled in.
func (c *catalog) doc(it item, decl model.Decl) model.Doc {
	doc := decl.Doc
	origin := ""
	for range maxInheritance {
		if decl.Inherit == nil {
			break
		}
		from, found := c.docSourceOf(it, decl)
		if !found {
			break
		}
		doc = merge(doc, from.decl.Doc)
		if !from.decl.Doc.Empty() {
			origin = from.localName()
			if decl.Inherit.ID == "" {
				origin += " (matched by name and signature)"
			}
		}
		it, decl = from.item, from.decl
	}
	if origin == "" && decl.Inherit != nil && doc.Empty() && it.pkg.Language == model.CSharp {
		origin = cmp.Or(decl.Inherit.ID, "a base type or interface") + ", which these files do not identify"
	}
	doc.Notes = slices.Clip(doc.Notes)
	doc.Note(inheritedLabel, "", origin)
	return doc
}

// merge fills in what own does not say.
func merge(own, inherited model.Doc) model.Doc {
	doc := model.Doc{Text: cmp.Or(own.Text, inherited.Text), Notes: slices.Clone(own.Notes)}
	for _, n := range inherited.Notes {
		if !slices.ContainsFunc(own.Notes, func(o model.Note) bool { return o.Label == n.Label && o.Subject == n.Subject }) {
			doc.Notes = append(doc.Notes, n)
		}
	}
	return doc
}

// docSourceOf finds the declaration whose comment decl inherits. Without an explicit ID it
// guesses, and finds nothing if two different comments are equally likely.
func (c *catalog) docSourceOf(derived item, decl model.Decl) (best docSource, found bool) {
	if id := decl.Inherit.ID; id != "" {
		for _, d := range c.docSources().byID[id] {
			if d.pkg == derived.pkg || derived.pkg.Language == model.CSharp { // a TypeScript name is not unique beyond its package
				return d, true
			}
		}
		return docSource{}, false
	}
	most := -1
	for _, d := range c.docSources().byOverrideKey[decl.OverrideKey] {
		switch score := inheritanceScore(derived, d.item); {
		case d.topLevel() == derived.topLevel() && (derived.owner == nil || d.Symbol == derived.Symbol):
		case score > most:
			best = d
			most = score
			found = true
		case score == most && d.decl.Doc.Text != best.decl.Doc.Text:
			found = false
		}
	}
	// If nothing suggests that the types are related, accept only an unambiguous member of the same package.
	unique := derived.owner != nil && derived.Kind != model.Constructor && best.pkg == derived.pkg && !isCommonMember(derived.Name)
	return best, found && (most >= minInheritanceScore || unique)
}

// minInheritanceScore is the lowest score at which two types count as related.
const minInheritanceScore = 4

// inheritanceScore scores how likely it is that the first item's type derives from the second's. XML
// documentation does not record base types, but names and comments hint at them.
func inheritanceScore(derived, other item) (score int) {
	name, base := model.LastName(derived.topLevel().Name), model.LastName(other.topLevel().Name)
	isInterface := len(base) > 2 && base[0] == 'I' && unicode.IsUpper(rune(base[1]))
	core := strings.TrimSuffix(base, "Base")
	if isInterface {
		core = core[1:]
		score = 1
	}
	switch {
	case derived.owner != nil && strings.HasPrefix(derived.Name, base) && strings.Contains(derived.Name, "."):
		return 1000 // an explicit implementation names its interface
	case core != "" && strings.HasSuffix(name, core):
		return score + minInheritanceScore + 2*len(core)
	case derived.owner != nil && mentions(derived.owner.Decls[0].Doc.Text, base):
		return score + minInheritanceScore + 1
	case derived.owner != nil && isInterface && lastWord(name) == lastWord(base): // JsonResult and IActionResult
		return minInheritanceScore
	}
	return score
}

func lastWord(name string) string { return name[max(strings.LastIndexFunc(name, unicode.IsUpper), 0):] }

func mentions(text, name string) bool {
	return strings.Contains(text, name) && slices.Contains(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), name)
}

// isCommonMember reports whether unrelated .NET types commonly share a member of that name.
func isCommonMember(member string) bool {
	return slices.Contains([]string{"ToString", "Equals", "GetHashCode", "Dispose", "DisposeAsync", "GetEnumerator"}, member)
}
