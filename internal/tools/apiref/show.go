package apiref

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// pageChars is the size of one page of an answer.
const pageChars = 16_000

func paged(ctx context.Context, text string, page int) (string, error) {
	return tool.RequestFrom(ctx).Budget.Within(pageChars).Page(strings.TrimSpace(text), page)
}

func (c *catalog) types(in typeInput) ([]item, error) {
	inside, err := c.scopeFilter(in.Package)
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
		others = "\nsame name: " + c.list(found[1:], 20)
		found = found[:1]
	}
	var parts []string
	for _, it := range found {
		parts = append(parts, c.describe(it)+c.memberList(it))
	}
	// A default export has its package's name, and would hide the package's comment.
	if pkg := found[0].pkg; in.TypeName == pkg.Name && found[0].Kind != model.Overview && !pkg.Doc.Empty() {
		parts = append(parts, c.describe(overview(pkg)))
	}
	switch inner := nested(found[0]); {
	case len(inner) == 0:
	case found[0].Kind == model.Overview:
		others = fmt.Sprintf("\n[get_api_index with package=%s lists its symbols]", found[0].Name)
	default:
		others = "\ndeclares:\n" + fitList(func(level detail) string { return c.symbolList(inner, level) }) + others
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
			parts = append(parts, c.describe(m.unaliased()))
		}
		for _, m := range append(c.members(owner), nested(owner)...) {
			known = append(known, m.Name)
		}
	}
	if len(parts) == 0 {
		hint := cmp.Or(suggest.Hint(in.MemberName, known), "; it has no members, so read it with get_api_type")
		return "", fmt.Errorf("member_name: %s has no member %s%s", owners[0].localName(), in.MemberName, hint)
	}
	return paged(ctx, strings.Join(slices.Compact(parts), "\n\n"), in.Page)
}

// describe writes every declaration of a symbol with its whole documentation.
func (c *catalog) describe(it item) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s", it.Kind, c.displayName(it))
	if it.From != "" {
		out.WriteString(", inherited from " + it.From)
	}
	if len(it.Decls) > 1 {
		out.WriteString(", " + prose.Count(len(it.Decls), "overload"))
	}
	if len(it.Aliases) > 0 {
		var names []string
		for _, alias := range it.Aliases {
			names = append(names, strings.TrimPrefix(alias.Namespace+"."+alias.Name, "."))
		}
		out.WriteString(", also exported as " + suggest.List(names, 5))
	}
	shown := map[string]bool{}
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
			if shown[p.text] && len(p.text) > len(p.label)+len("; as above: ") {
				repeated = append(repeated, p.label)
			} else {
				out.WriteString("\n" + p.text)
			}
			shown[p.text] = true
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
