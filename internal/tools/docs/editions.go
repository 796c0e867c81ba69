package docs

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/subset"
)

// An edition is the pages of one language or version: those below a folder such
// as de/ or version-2.1/, or those with an ending such as .de.md.
type edition struct {
	// version is nil for a language.
	version []int
	files   []*file
}

func (e *edition) major() string { return strconv.Itoa(e.version[0]) }

var (
	versionFolder = lazy.Regexp(`^(?:v|version[-_]?)?(\d{1,3}(?:\.\d+)*)(?:\.x)?$`)
	languageCode  = lazy.Regexp(`^[a-z]{2}([-_][a-z]{2,4})?$`)
)

// secondaryEditions returns the translations and old versions. Most of their pages have a namesake
// that is untranslated, or newer. That tells de/ from db/, and an old version from the only one.
func secondaryEditions(files []*file) []*edition {
	editions := map[string]*edition{} // by folder or ending; nil for one that names none
	places := map[string]*place{}     // by page name
	for _, f := range files {
		best := places[pageName(f)]
		if best == nil {
			best = &place{}
			places[pageName(f)] = best
		}
		var own []*edition
		for _, marker := range markersOf(f) {
			e, known := editions[marker]
			if !known {
				e = newEdition(marker)
				editions[marker] = e
			}
			if e != nil {
				e.files = append(e.files, f)
				own = append(own, e)
			}
		}
		best.add(own)
	}
	var secondary []*edition
	for _, e := range editions {
		if e == nil {
			continue
		}
		replaced := subset.Of(e.files, func(f *file) bool { return places[pageName(f)].replaces(e) })
		if 2*len(replaced) > len(e.files) {
			secondary = append(secondary, e)
		}
	}
	return secondary
}

// pageName returns what the editions of a page have in common: its base name or, for an index, that of its folder too.
func pageName(f *file) string {
	name, _, _ := strings.Cut(path.Base(f.Name), ".")
	if folder := path.Base(path.Dir(f.Name)); isIndex(name) && len(folder) > 1 && newEdition(folder) == nil && folder != "en" {
		return folder + "/" + name
	}
	return name
}

// markersOf returns the parts of a file's path that could name an edition: its folders, and an inner ending.
func markersOf(f *file) (markers []string) {
	for dir := path.Dir(f.Name); dir != "."; dir = path.Dir(dir) {
		markers = append(markers, dir)
	}
	if ending := path.Ext(stem(f.Name)); len(ending) > 2 && ending[1] > '9' {
		markers = append(markers, "*/"+ending[1:])
	}
	return markers
}

// newEdition returns the empty edition that the last part of a path names, or nil. English counts as untranslated.
func newEdition(marker string) *edition {
	name := strings.ToLower(path.Base(marker))
	if languageCode().MatchString(name) && name[:2] != "en" {
		return &edition{}
	}
	match := versionFolder().FindStringSubmatch(name)
	if match == nil {
		return nil
	}
	e := &edition{}
	for digits := range strings.SplitSeq(match[1], ".") {
		number, _ := strconv.Atoi(digits)
		e.version = append(e.version, number)
	}
	return e
}

// A place sums up the editions in which pages of one name occur.
type place struct {
	untranslated, unversioned bool
	newest                    []int
}

// add notes one page, which is part of the given editions.
func (p *place) add(editions []*edition) {
	p.untranslated = p.untranslated || !slices.ContainsFunc(editions, func(e *edition) bool { return e.version == nil })
	p.unversioned = p.unversioned || !slices.ContainsFunc(editions, func(e *edition) bool { return e.version != nil })
	for _, e := range editions {
		if slices.Compare(e.version, p.newest) > 0 {
			p.newest = e.version
		}
	}
}

// replaces reports whether the page also occurs somewhere better than in e.
func (p *place) replaces(e *edition) bool {
	if e.version == nil {
		return p.untranslated
	}
	return p.unversioned || slices.Compare(p.newest, e.version) > 0
}
