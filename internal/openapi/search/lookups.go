package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/rank"
)

// A listKind says what the look-ups of one list have in common. It starts the list's key.
type listKind string

const (
	byCollection listKind = "path "    // the key of the path that they list
	byNoun       listKind = "noun "    // what their path says that they yield
	byMention    listKind = "mention " // what their prose says that they yield
)

// findLookups returns the numbers of the look-ups, which are the operations that list or search something, in lists
// that are sorted byDirectness.
func findLookups(profiles []profile) map[string][]int32 {
	var all []*profile
	for i := range profiles {
		if p := &profiles[i]; p.action.reads() && p.depth > 0 && !p.isItem {
			all = append(all, p)
		}
	}
	slices.SortStableFunc(all, byDirectness)
	lists := map[string][]int32{}
	for _, p := range all {
		add := func(kind listKind, name string) {
			key := string(kind) + name
			lists[key] = append(lists[key], p.number)
		}
		collection := p.route()
		if collection[len(collection)-1].Literal == p.pathVerb { // as in /pets/search
			collection = collection[:len(collection)-1]
		}
		add(byCollection, collection.key())
		if p.action == read {
			continue
		}
		last, _ := collection.resource()
		if noun, _ := nounOf(last); p.action == search || slices.ContainsFunc(rank.Words(last), isPlural) {
			add(byNoun, noun)
		}
		for _, noun := range p.mentions() {
			add(byMention, noun)
		}
	}
	return lists
}

// mentions returns what a look-up says it yields: the first plural in its title, and for a search,
// which may cover several kinds of thing, all in its first sentence too.
func (p *profile) mentions() []string {
	text := p.title()
	if p.action == search {
		text += " " + firstSentence(p.operation().Description())
	}
	var nouns []string
	for i, word := range rank.Words(text) {
		if i > 0 && isPlural(word) && !rank.IsStopWord(word) && (nouns == nil || p.action == search) {
			nouns = append(nouns, rank.Singular(word))
		}
	}
	return nouns
}

// byDirectness puts current operations first, then those with the shortest paths, also in
// dotted names such as /admin.users.list.
func byDirectness(a, b *profile) int {
	if a.isDeprecated != b.isDeprecated {
		if a.isDeprecated {
			return 1
		}
		return -1
	}
	return cmp.Or(int(a.depth-b.depth), strings.Count(a.operation().Path, ".")-strings.Count(b.operation().Path, "."))
}

// forPathParameter finds the look-up for a path parameter, given the part of the route before it. For
// /pets/{id} that is the operation that lists /pets, or else one that lists pets elsewhere.
func (c *catalog) forPathParameter(above route, name string) []*profile {
	noun, _ := nounOf(name)
	if len(above) == 0 || above.item() {
		return c.named(noun, above)
	}
	collection, _ := nounOf(above[len(above)-1].Literal)
	for _, number := range c.lookups(byCollection, above.key()) {
		if p := c.profiles.At(int(number)); !p.takesIDsOf(collection) {
			return []*profile{p}
		}
	}
	if found := c.named(noun, above); found != nil && !isFreeValue(noun) {
		return found
	}
	if noun == "" || isFreeValue(noun) || strings.HasPrefix(noun, collection) || strings.HasSuffix(collection, noun) {
		return c.named(collection, above)
	}
	return nil
}

// named finds the look-ups of noun that a caller of r can use. A list found by its name alone may
// hold only some, as /me/tracks does, so a search that mentions the noun is named as well.
func (c *catalog) named(noun string, r route) []*profile {
	if noun == "" {
		return nil
	}
	var found []*profile
	if listed := c.nearest(byNoun, noun, r); listed != nil {
		found = append(found, listed)
	}
	if mentioned := c.nearest(byMention, noun, r); mentioned != nil && (found == nil || mentioned.action == search) {
		found = append(found, mentioned)
	}
	return found
}

// nearest returns the look-up of noun that shares the most path parameters with r and has no others.
func (c *catalog) nearest(kind listKind, noun string, r route) *profile {
	known := r.parameters()
	isUnknown := func(parameter string) bool { return !slices.Contains(known, parameter) }
	var best *profile
	profiles := c.profiles.Cursor()
	for _, number := range c.lookups(kind, noun) {
		p := profiles.At(int(number))
		if (best == nil || len(p.details().parameters) > len(best.details().parameters)) && !slices.ContainsFunc(p.details().parameters, isUnknown) && !p.takesIDsOf(noun) {
			best = c.profiles.At(int(number))
		}
	}
	return best
}

// takesIDsOf reports whether the operation must be given the very ids that are sought.
func (p *profile) takesIDsOf(noun string) bool {
	return slices.ContainsFunc(inputsOf(p.operation()), func(in input) bool {
		of, isID := nounOf(in.name)
		return in.required && (of == noun || isID && of == "")
	})
}
