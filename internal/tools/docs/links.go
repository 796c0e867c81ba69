package docs

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// resolve returns the file that a path or a link names. A link is only matched by likeness,
// so the note, which is for the end of the answer, says which file that gave.
func (c *corpus) resolve(name string) (f *file, note string, err error) {
	f, err = c.find(name)
	if err == nil && (f.Name == name || !hasScheme().MatchString(name)) {
		return f, "", nil
	}
	switch pages := c.follow(name); len(pages) {
	case 0:
		return nil, "", cmp.Or(err, fmt.Errorf("no page has the link %s; try search_docs", name))
	case 1:
		return pages[0], "\n[this is " + pages[0].Name + "]", nil
	default:
		return nil, "", fmt.Errorf("%s could be %s", name, suggest.List(names(pages), 10))
	}
}

// hasScheme matches the start of a URL or an Antora reference, which find would take for a file and a line.
var hasScheme = lazy.Regexp(`^\s*[\w-]+:\D`)

// follow returns the pages that a link of the manual's own site fits best, such as /docs/guide/setup/,
// setup.html#id or a full URL. The site's root is not known, so routes are compared from their ends.
func (c *corpus) follow(link string) []*file {
	link = pathOf(link)
	pages := c.fitting(routeOf(link), func(f *file) [][]string { return [][]string{routeOf(f.Name)} })
	// Slugs need every file to be read, which a mistyped file name should not cause.
	if format, isFile := outline.FormatOf(link); len(pages) > 0 || isFile && format != outline.AsciiDoc {
		return pages
	}
	c.survey() // reads the files on all cores
	return c.fitting(routeOf(link), slugRoutes)
}

// fitting returns the pages with the route that fits the wanted one best.
func (c *corpus) fitting(wanted []string, routesOf func(*file) [][]string) (best []*file) {
	var folders []string
	for _, folder := range c.folders() {
		if route := routeOf(folder); len(route) > 0 {
			folders = append(folders, route[len(route)-1])
		}
	}
	bestFit := 1
	for _, f := range c.files {
		fit := 0
		for _, route := range routesOf(f) {
			fit = max(fit, fitOf(wanted, route, folders))
		}
		if fit > bestFit {
			bestFit = fit
			best = nil
		}
		if fit == bestFit {
			best = append(best, f)
		}
	}
	return best
}

// fitOf says how well a page's route fits the wanted one; 0 is not at all.
func fitOf(wanted, route, folders []string) int {
	shared := 0
	for shared < min(len(wanted), len(route)) && wanted[len(wanted)-1-shared] == route[len(route)-1-shared] {
		shared++
	}
	// What is left of the link must be the site's root. A folder of the manual means another page of that name.
	rest := wanted[:len(wanted)-shared]
	if len(rest) > 0 && (shared < min(2, len(route)) || slices.Contains(folders, rest[len(rest)-1])) {
		return 0
	}
	if shared == len(route) && (shared > 0 || len(wanted) == 0) { // guide/setup fits better than de/guide/setup
		return 2*shared + 1
	}
	return 2 * shared
}

// pathOf returns the path of a URL, a relative link or an Antora reference such as xref:api:options.adoc.
func pathOf(link string) string {
	link = strings.ReplaceAll(strings.TrimSpace(link), `\`, "/")
	if address, err := url.Parse(link); err == nil && address.Opaque == "" {
		return address.Path
	}
	link, _, _ = strings.Cut(strings.TrimPrefix(link, "xref:"), "#")
	return strings.ReplaceAll(link, ":", "/")
}

// slugRoutes returns the routes that a page asks its site for. A slug without a leading slash replaces its own name.
func slugRoutes(f *file) (routes [][]string) {
	own := routeOf(f.Name)
	for _, slug := range f.page().Slugs {
		route := routeOf(pathOf(slug))
		if !strings.HasPrefix(slug, "/") && len(own) > 0 {
			route = slices.Concat(own[:len(own)-1], route)
		}
		routes = append(routes, route)
	}
	return routes
}

var orderPrefix = lazy.Regexp(`^\d+[-_](\D)`)

// routeOf cuts a path into parts, without what site generators add or drop: the extension,
// a leading "docs", a final "index", the number in 01-intro, and Antora's folders.
func routeOf(name string) (route []string) {
	name = looseKey(name)
	if _, isPage := outline.FormatOf(name); isPage || strings.HasSuffix(name, ".html") || strings.HasSuffix(name, ".txt") {
		name = stem(name)
	}
	isAntora := strings.Contains(name, "modules/") && strings.Contains(name, "/pages/")
	for part := range strings.SplitSeq(name, "/") {
		part = orderPrefix().ReplaceAllString(part, "$1")
		switch {
		case strings.Trim(part, ".") == "":
		case route == nil && slices.Contains([]string{"docs", "doc", "content", "src", "source"}, part):
		case isAntora && slices.Contains([]string{"modules", "root", "pages"}, part):
		default:
			route = append(route, strings.ReplaceAll(part, " ", "-"))
		}
	}
	if last := len(route) - 1; last >= 0 && isIndex(route[last]) {
		return route[:last]
	}
	return route
}

// isIndex reports whether a page of this name, without its extension, stands for its folder.
func isIndex(name string) bool {
	return name == "index" || name == "_index" || strings.EqualFold(name, "readme")
}
