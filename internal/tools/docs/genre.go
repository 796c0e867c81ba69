package docs

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// A genre says in which ways a page is not part of the current guide. Such a page
// counts for less, unless the query asks for its kind.
type genre struct {
	// news are release notes and blog posts.
	news bool
	// aside is a page about the project or its past, such as a proposal or a migration guide.
	aside bool
	// translation is a page in another language than the manual's own.
	translation bool
	// oldVersion is the first number of a version that a newer one has replaced.
	oldVersion string
}

const (
	newsWeight  = 0.35
	asideWeight = 0.7
	copyWeight  = 0.4
)

var (
	versionOrYear = lazy.Regexp(`\d\.\d|\b[vV]\d|\b20\d\d\b`)
	asksForNews   = lazy.Regexp(`(?i)\d\.\d|\b(v\d|change-?logs?|changed|breaking|release notes?|released|what.?s new|what is new|new in|` +
		`added|introduced|removed|deprecat\w+|fixed|(which|what) (version|release)|announc\w+|blog)\b`)
	asksForAside = lazy.Regexp(`(?i)\b(contribut|community|internal|propos|rfc|adr\b|deprecat|removed|migrat|upgrad|v\d|no longer|changed|breaking)`)
)

// genreWeights returns a function that gives the factor for the pages of a genre, for this query.
func genreWeights(query string) func(genre) float64 {
	wantsNews := asksForNews().MatchString(query)
	wantsAside := asksForAside().MatchString(query)
	words := rank.Words(query)
	for i, word := range words {
		words[i] = strings.TrimPrefix(word, "v") // v2 names version 2
	}
	return func(g genre) float64 {
		weight := 1.0
		if g.news && !wantsNews {
			weight *= newsWeight
		}
		if g.aside && !wantsAside {
			weight *= asideWeight
		}
		if g.translation { // A query in its language matches little else.
			weight *= copyWeight
		}
		if g.oldVersion != "" && !slices.Contains(words, g.oldVersion) {
			weight *= copyWeight
		}
		return weight
	}
}

// genresOf returns the genres of the files that are not part of the current guide.
func genresOf(files []*file) map[*file]genre {
	genres := map[*file]genre{}
	for _, f := range files {
		if g := genreOf(f); g != (genre{}) {
			genres[f] = g
		}
	}
	for _, e := range secondaryEditions(files) {
		for _, f := range e.files {
			g := genres[f]
			if e.version == nil {
				g.translation = true
			} else {
				g.oldVersion = e.major()
			}
			genres[f] = g
		}
	}
	return genres
}

// genreOf reads what a page's own path and headings tell.
func genreOf(f *file) (g genre) {
	name := strings.ToLower(stem(f.Name))
	for part := range strings.SplitSeq(name, "/") {
		switch strings.ReplaceAll(strings.ReplaceAll(part, "-", ""), "_", "") {
		case "blog", "blogs", "changelogs", "releasenotes", "whatsnew", "announce", "announcements", "meetingnotes":
			g.news = true
		case "contributing", "contribute", "community", "internal", "internals", "proposals", "rfcs", "adr", "adrs",
			"archive", "archived", "deprecated", "deprecations", "migration", "migrate":
			g.aside = true
		}
		g.aside = g.aside || strings.HasPrefix(part, "migrating") || strings.HasPrefix(part, "upgrading")
	}
	g.news = g.news || isReleaseNotes(f, name)
	return g
}

// isReleaseNotes tells a changelog from a guide to changelogs, or the page of a command "history", by its versions.
func isReleaseNotes(f *file, name string) bool {
	if slices.Contains([]string{"changelog", "changes", "history", "news"}, name) {
		return true
	}
	page := f.page()
	name += " " + strings.ToLower(page.Title)
	if !slices.ContainsFunc([]string{"change", "history", "release", "news", "what's new", "posts/"},
		func(word string) bool { return strings.Contains(name, word) }) {
		return false
	}
	versions := 0
	for _, s := range page.Sections {
		if versionOrYear().MatchString(s.Heading) {
			versions++
		}
	}
	return versionOrYear().MatchString(name) || versions > 0 && 10*versions >= len(page.Sections)
}
