package apiref

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

const (
	// maxListedSymbols is the most symbols that an index lists by name. A larger one lists packages or namespaces.
	maxListedSymbols = 400
	// packageDocChars is how much of its comment the index gives for a package that was asked for by name.
	packageDocChars = 600
)

// A section is the part of one package that an index covers.
type section struct {
	pkg        *model.Package
	namespaces groups
	symbols    int
}

func (c *catalog) index(ctx context.Context, in indexInput) (string, error) {
	inside, err := c.scopeFilter(in.Package)
	if err != nil {
		return "", err
	}
	sections := c.sections(inside)
	var leftOut string
	if in.Package == "" {
		sections = subset.Of(sections, func(s section) bool { return !s.pkg.Internal })
		if n := len(c.packages) - len(sections); n > 0 {
			leftOut = fmt.Sprintf("\n[and %d internal packages or commands; package=%s lists them]", n, allInternal)
		}
	}
	symbols := 0
	for _, s := range sections {
		symbols += s.symbols
	}
	large := symbols > maxListedSymbols
	var text string
	switch {
	case len(c.packages) == 0:
		text = "No API reference found; it is read from TypeDoc JSON, .NET XML documentation and Go source"
	case large && len(sections) > 1 && (in.Package == "" || sections[0].pkg.Language == model.Go):
		text = packageList(sections, symbols)
	default:
		text = fitList(func(level detail) string {
			var parts []string
			for _, s := range sections {
				parts = append(parts, c.writeSection(s, level, in.Package, large))
			}
			return strings.Join(parts, "\n\n")
		})
	}
	return paged(ctx, text+leftOut+"\n"+library.Warnings(c.problems), in.Page)
}

func (c *catalog) sections(inside scopeTest) (sections []section) {
	for _, pkg := range c.packages {
		s := section{pkg: pkg}
		for _, symbol := range pkg.Symbols {
			if it, found := inside.find(item{Symbol: symbol, pkg: pkg}); found {
				s.namespaces.add(it.Namespace, it)
				s.symbols++
			}
		}
		if s.symbols > 0 || inside(overview(pkg)) {
			slices.SortFunc(s.namespaces, func(a, b group) int { return strings.Compare(a.label, b.label) })
			sections = append(sections, s)
		}
	}
	return sections
}

func packageList(sections []section, symbols int) string {
	head := fmt.Sprintf("%d packages with %d symbols; pass one as package, or use search_api", len(sections), symbols)
	return fitList(func(level detail) string {
		lines := []string{head}
		for _, s := range sections {
			line := fmt.Sprintf("%s (%d)", s.pkg.Name, s.symbols)
			if level == everyOverload && s.pkg.Doc.Text != "" {
				line += " - " + firstSentence(s.pkg.Doc, s.pkg.Language)
			}
			lines = append(lines, line)
		}
		return strings.Join(lines, "\n")
	})
}

// writeSection lists a package by namespace. In a large index, a namespace that was not asked for gets only a count.
func (c *catalog) writeSection(s section, level detail, asked string, large bool) string {
	lines := []string{fmt.Sprintf("package %s (%s, %s)", s.pkg.Name, s.pkg.Language, prose.Count(s.symbols, "symbol"))}
	if s.pkg.Doc.Text != "" {
		lines = append(lines, packageComment(s.pkg, asked != ""))
	}
	folded := false
	for _, ns := range s.namespaces {
		if large && len(s.namespaces) > 1 && ns.label != "" && !strings.EqualFold(ns.label, asked) {
			lines = append(lines, fmt.Sprintf("namespace %s (%d)", ns.label, len(ns.items)))
			folded = true
			continue
		}
		if ns.label != "" {
			lines = append(lines, "namespace "+ns.label)
		}
		listed := ns.items
		if large && s.pkg.Language == model.TypeScript {
			listed = subset.Prefer(listed, func(it item) bool { return !strings.Contains(it.Name, ".") })
		}
		lines = append(lines, c.symbolList(listed, level))
		if n := len(ns.items) - len(listed); n > 0 {
			lines = append(lines, fmt.Sprintf("[and %d in its namespaces, which get_api_type lists]", n))
		}
	}
	if folded {
		lines = append(lines, "[pass a namespace as package to list it]")
	}
	return strings.Join(lines, "\n")
}

// packageComment returns the start of a package's comment: more if the package was asked for, and then with
// the way to the rest.
func packageComment(pkg *model.Package, asked bool) string {
	if !asked {
		return firstSentence(pkg.Doc, pkg.Language)
	}
	if len(pkg.Doc.Text) <= packageDocChars && len(pkg.Doc.Notes) == 0 {
		return pkg.Doc.Text
	}
	return fmt.Sprintf("%s\n[get_api_type with type_name=%s gives the whole comment]", prose.Clip(pkg.Doc.Text, packageDocChars), pkg.Name)
}
