package apiref

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

const (
	// listChars is the size above which a list is written with less detail.
	listChars      = 8_000
	summaryChars   = 140
	signatureChars = 240
)

// detail is how much a list says of each symbol.
type detail int

const (
	everyOverload detail = iota
	firstOverload
	namesOnly
)

// fitList renders a list at the highest level of detail that stays within listChars.
func fitList(render func(detail) string) (text string) {
	for level := range namesOnly + 1 {
		text = render(level)
		if len(text) <= listChars {
			break
		}
	}
	return text
}

// memberList writes a type's own members by kind, and the names of those that it inherits.
func (c *catalog) memberList(of item) string {
	// The members of a value's type are all that there is to say of it.
	isValue := of.Kind == model.Constant || of.Kind == model.Variable
	var own, inherited groups
	for _, m := range c.members(of) {
		switch {
		case m.From != "":
			inherited.add("from "+m.From, m)
		case m.owner != of.Symbol && !isValue:
			inherited.add("from "+m.owner.Name, m)
		default:
			own.add(plural(m.Kind), m)
		}
	}
	return fitList(func(level detail) string {
		var out strings.Builder
		for _, g := range own {
			fmt.Fprintf(&out, "\n%s:\n%s", g.label, c.signatureList(g.items, level))
		}
		for _, g := range inherited {
			fmt.Fprintf(&out, "\n%s: %s", g.label, nameList(g.items))
		}
		if level != everyOverload {
			out.WriteString("\n[shortened; get_api_member gives each member in full]")
		}
		return out.String()
	})
}

func (c *catalog) signatureList(members []item, level detail) string {
	if level == namesOnly {
		return "  " + nameList(members)
	}
	var lines []string
	for _, m := range members {
		previous := ""
		for _, decl := range m.Decls {
			line := "  " + prose.Clip(decl.Signature, signatureChars)
			if level == firstOverload && len(m.Decls) > 1 {
				line += " (+" + prose.Count(len(m.Decls)-1, "overload") + ")"
			}
			if summary := c.summary(m, decl); summary != previous {
				line += summary
				previous = summary
			}
			lines = append(lines, line)
			if level == firstOverload {
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// summary returns the end of a line about a declaration: " - " and its first sentence.
func (c *catalog) summary(it item, decl model.Decl) string {
	doc := c.doc(it, decl)
	text := firstSentence(doc, it.pkg.Language)
	if note, deprecated := deprecation(doc); deprecated {
		text = strings.TrimSpace("(deprecated) " + cmp.Or(text, prose.Sentence(note, summaryChars)))
	}
	if text == "" {
		return ""
	}
	return " - " + text
}

// firstSentence sums a comment up. One that has only a "returns" note is summed up by that.
func firstSentence(doc model.Doc, language model.Language) string {
	text := doc.Text
	for _, n := range doc.Notes {
		if text == "" && n.Label == model.Returns {
			text = "returns: " + n.Text
		}
	}
	if language == model.TypeScript { // The targets of its links would fill the line.
		return prose.Summary(text, summaryChars)
	}
	return prose.Sentence(text, summaryChars)
}

func deprecation(doc model.Doc) (note string, deprecated bool) {
	for _, n := range doc.Notes {
		if n.Label == model.Deprecated {
			return n.Text, true
		}
	}
	return "", false
}

func nameList(items []item) string {
	names := make([]string, len(items))
	for i, it := range items {
		names[i] = it.Name + it.TypeParams + it.also()
	}
	return strings.Join(names, ", ")
}

// also returns what follows a name in a list: " (also Bus)".
func (it item) also() string {
	names := it.otherNames()
	if len(names) == 0 {
		return ""
	}
	return " (also " + strings.Join(names, ", ") + ")"
}

func plural(kind model.Kind) string {
	switch kind {
	case model.Class:
		return "classes"
	case model.Property:
		return "properties"
	default:
		return string(kind) + "s"
	}
}

// groups holds items by label, in the order in which the labels were first added.
type groups []group

type group struct {
	label string
	items []item
}

func (g *groups) add(label string, it item) {
	i := slices.IndexFunc(*g, func(other group) bool { return other.label == label })
	if i < 0 {
		i = len(*g)
		*g = append(*g, group{label: label})
	}
	(*g)[i].items = append((*g)[i].items, it)
}

// symbolList writes top-level symbols one to a line with their summaries, or just their names by kind.
func (c *catalog) symbolList(items []item, level detail) string {
	var lines []string
	if level == everyOverload {
		for _, it := range items {
			lines = append(lines, fmt.Sprintf("  %s %s%s%s", it.Kind, it.localName(), it.also(), c.summary(it, it.mainOverload())))
		}
		return strings.Join(lines, "\n")
	}
	var kinds groups
	for _, it := range items {
		kinds.add(plural(it.Kind), it)
	}
	for _, g := range kinds {
		lines = append(lines, "  "+g.label+": "+nameList(g.items))
	}
	return strings.Join(lines, "\n")
}

// mainOverload returns the overload that best stands for a symbol: the first that is described and not deprecated.
func (it item) mainOverload() model.Decl {
	for _, decl := range it.Decls {
		if _, deprecated := deprecation(decl.Doc); decl.Doc.Text != "" && !deprecated {
			return decl
		}
	}
	return it.Decls[0]
}
