package apiref

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/apiref/model"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/suggest"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	// pageChars is the size of one page of an answer.
	pageChars = 16_000
	// listChars is the size above which a list gives up a level of detail.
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

// fitting renders a list in the most detail that is not long.
func fitting(render func(detail) string) (text string) {
	for level := range namesOnly + 1 {
		if text = render(level); len(text) <= listChars {
			break
		}
	}
	return text
}

func paged(ctx context.Context, text string, page int) (string, error) {
	return tool.RequestFrom(ctx).Budget.Within(pageChars).Page(strings.TrimSpace(text), page)
}

func (c *catalog) types(in typeInput) ([]item, error) {
	inside, err := c.within(in.Package)
	if err != nil {
		return nil, err
	}
	return c.resolve(in.TypeName, inside)
}

func (c *catalog) showType(ctx context.Context, in typeInput) (string, error) {
	found, err := c.types(in)
	if err != nil {
		return "", err
	}
	// Task and Task<T> are different types, while a TypeScript class and its namespace are one.
	slices.SortStableFunc(found, func(a, b item) int { return a.arity() - b.arity() })
	var others string
	if found[0].pkg.Language == model.CSharp && len(found) > 1 {
		found, others = found[:1], "\nsame name: "+c.list(found[1:], 20)
	}
	var parts []string
	for _, it := range found {
		parts = append(parts, c.describe(it)+c.memberList(it))
	}
	if inner := nested(found[0]); len(inner) > 0 {
		others = "\ndeclares:\n" + fitting(func(level detail) string { return c.symbolList(inner, level) }) + others
	}
	return paged(ctx, strings.Join(parts, "\n\n")+others, in.Page)
}

func (c *catalog) showMember(ctx context.Context, in memberInput) (string, error) {
	owners, err := c.types(in.typeInput)
	if err != nil {
		return "", err
	}
	var parts, known []string
	for _, owner := range owners {
		for _, m := range c.membersNamed(owner, in.MemberName) {
			parts = append(parts, c.describe(m))
		}
		for _, m := range c.members(owner) {
			known = append(known, m.Name)
		}
	}
	if len(parts) == 0 {
		hint := cmp.Or(suggest.Hint(in.MemberName, known), "; it has no members, so read it with get_api_type")
		return "", fmt.Errorf("member_name: %s has no member %s%s", owners[0].local(), in.MemberName, hint)
	}
	return paged(ctx, strings.Join(slices.Compact(parts), "\n\n"), in.Page)
}

// describe writes every declaration of a symbol with its whole documentation.
func (c *catalog) describe(it item) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s", it.Kind, c.located(it))
	if it.From != "" {
		out.WriteString(", inherited from " + it.From)
	}
	if len(it.Decls) > 1 {
		out.WriteString(", " + prose.Count(len(it.Decls), "overload"))
	}
	said := map[string]bool{}
	for i, decl := range it.Decls {
		if i > 0 {
			out.WriteString("\n")
		}
		if decl.Signature != it.Name+it.TypeParams {
			out.WriteString("\n" + decl.Signature)
		}
		// Overloads tend to repeat each other's comments, so a paragraph or note is given once.
		var repeated []string
		for _, p := range paragraphs(c.doc(it, decl)) {
			if said[p.text] && len(p.text) > len(p.label)+len("; as above: ") {
				repeated = append(repeated, p.label)
			} else {
				out.WriteString("\n" + p.text)
			}
			said[p.text] = true
		}
		if len(repeated) > 0 {
			out.WriteString("\nas above: " + strings.Join(repeated, ", "))
		}
	}
	return out.String()
}

type paragraph struct{ label, text string }

func paragraphs(doc model.Doc) (all []paragraph) {
	if doc.Text != "" {
		all = append(all, paragraph{"description", doc.Text})
	}
	for _, n := range doc.Notes {
		p := paragraph{label: strings.TrimSpace(n.Label + " " + n.Subject)}
		switch {
		case n.Text == "":
			p.text = p.label
		case strings.HasPrefix(n.Text, "```"):
			p.text = p.label + ":\n" + n.Text
		default:
			p.text = p.label + ": " + n.Text
		}
		all = append(all, p)
	}
	return all
}

// memberList writes a type's own members by kind, and the names of those that it inherits.
func (c *catalog) memberList(of item) string {
	var own, inherited groups
	for _, m := range c.members(of) {
		switch {
		case m.From != "":
			inherited.add("from "+m.From, m)
		case m.owner != of.Symbol:
			inherited.add("from "+m.owner.Name, m)
		default:
			own.add(plural(m.Kind), m)
		}
	}
	return fitting(func(level detail) string {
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
				line, previous = line+summary, summary
			}
			if lines = append(lines, line); level == firstOverload {
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// summary returns the end of a line about a declaration: " - " and its first sentence.
func (c *catalog) summary(it item, decl model.Decl) string {
	doc := c.doc(it, decl)
	text := prose.Sentence(doc.Text, summaryChars)
	if note, deprecated := deprecation(doc); deprecated {
		text = strings.TrimSpace("(deprecated) " + cmp.Or(text, prose.Sentence(note, summaryChars)))
	}
	if text == "" {
		return ""
	}
	return " - " + text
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
		names[i] = it.Name + it.TypeParams
	}
	return strings.Join(names, ", ")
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

// groups sorts items under labels, in the order in which the labels first come.
type groups []group

type group struct {
	label string
	items []item
}

func (g *groups) add(label string, it item) {
	i := slices.IndexFunc(*g, func(other group) bool { return other.label == label })
	if i < 0 {
		i, *g = len(*g), append(*g, group{label: label})
	}
	(*g)[i].items = append((*g)[i].items, it)
}
