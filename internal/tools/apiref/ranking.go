package apiref

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/search"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// documentsPerHit is how many documents a search first asks for, for each symbol that it wants.
const documentsPerHit = 5

// A ranking is a word index of every symbol.
type ranking struct {
	index     *rank.Index
	documents []document
	symbols   int
}

// A document is a symbol, or one passage of its long comment, in which a few words would otherwise count for nothing.
type document struct {
	item
	// symbol numbers the symbols, so that each is found once.
	symbol  int
	passage string
}

func (c *catalog) rank() *ranking {
	r := &ranking{}
	builder := rank.NewBuilder(
		rank.Field{Weight: 2.5, Cover: 0.3}, // name
		rank.Field{Weight: 1.5, Cover: 0.2}, // the type of a member
		rank.Field{Weight: 1},               // package and namespace
		rank.Field{Weight: 2},               // first sentence
		rank.Field{Weight: 0.3},             // signatures and the rest of the comments
		rank.Field{Weight: 0.6},             // a passage
	)
	var top document // the last top-level symbol
	indexed := map[string]bool{}
	c.each(func(it item) {
		doc := document{item: it, symbol: top.symbol}
		if !it.sharesName(top.item) {
			doc.symbol = r.symbols
			r.symbols++
		}
		owner := ""
		if it.owner != nil {
			owner = it.owner.Name
		} else {
			top = doc
		}
		name := strings.Join(append(it.otherNames(), it.Name), " ")
		place := it.pkg.Name + " " + it.topLevel().Namespace
		var rest strings.Builder
		for _, decl := range it.Decls {
			rest.WriteString(decl.Signature + " ")
		}
		for _, comment := range c.comments(it) {
			if len(comment) <= longestPassage {
				rest.WriteString(comment + " ")
				continue
			}
			rest.WriteString(prose.HeadBytes(comment, longestPassage) + " ")
			if indexed[comment] { // The constants of a group share one.
				continue
			}
			indexed[comment] = true
			for _, passage := range passages(comment) {
				builder.Add(name, owner, place, "", "", passage)
				r.documents = append(r.documents, document{it, doc.symbol, passage})
			}
		}
		builder.Add(name, owner, place, c.summary(it, it.mainOverload()), rest.String())
		r.documents = append(r.documents, doc)
	})
	r.index = builder.Build()
	return r
}

// search returns the best symbols of an area, enough for one answer from offset on, and how many match.
func (r *ranking) search(query string, area *searchArea, all []*searchArea, offset int) (best []hit, total int) {
	name, _ := parseName(query)
	fit := func(it item) float64 { return nameFit(it, model.LastName(name)) }
	wanted := min(offset, r.symbols) + hitsPerAnswer
	matched := make([]bool, r.symbols)
	opts := rank.Options{Limit: wanted * documentsPerHit}
	opts.Filter = func(number int) bool {
		doc := &r.documents[number]
		if !area.inside.has(doc.item) {
			return false
		}
		if !matched[doc.symbol] {
			matched[doc.symbol] = true
			total++
		}
		return true
	}
	for _, other := range all {
		if other != area {
			opts.Beside = append(opts.Beside, other.ranking().index)
		}
	}
	if strings.Contains(query, " ") {
		fit = taskFit
		opts.Interpret = func(word string) rank.Sense { return rank.Sense{Weight: 1, Synonyms: search.Synonyms(word)} }
	}
	opts.Prior = func(doc int) float64 { return prominence(r.documents[doc].item) * fit(r.documents[doc].item) }
	result := r.index.Search(query, opts)
	top := r.bestOfEachSymbol(result.Hits)
	if len(top) < min(wanted, total) { // The passages of a few symbols filled the list.
		opts.Limit = 0
		top = r.bestOfEachSymbol(r.index.Search(query, opts).Hits)
	}
	for _, h := range top[:min(len(top), wanted)] {
		doc := r.documents[h.Doc]
		excerpt := func(width int) string { return area.excerpt(doc, query, result, width) }
		best = append(best, hit{item: doc.item, area: area, score: h.Score, excerpt: excerpt})
	}
	return best, total
}

func (r *ranking) bestOfEachSymbol(hits []rank.Hit) []rank.Hit {
	listed := map[int]bool{}
	return slices.DeleteFunc(hits, func(h rank.Hit) bool {
		symbol := r.documents[h.Doc].symbol
		repeated := listed[symbol]
		listed[symbol] = true
		return repeated
	})
}

// excerpt returns the part of a document's comments that has words of the query which its line in an answer
// lacks, if there is such a part. A passage that fits is given as written, since it may be a table.
func (c *catalog) excerpt(doc document, query string, result rank.Result, width int) string {
	line := doc.qualifiedName() + doc.also() + c.summary(doc.item, doc.mainOverload())
	missing := slices.DeleteFunc(rank.Words(query), rank.IsStopWord)
	missing = slices.DeleteFunc(missing, func(word string) bool { return hasAnyWord(line, word) })
	text := cmp.Or(doc.passage, strings.Join(c.comments(doc.item), "\n"))
	switch {
	case !hasAnyWord(text, missing...):
		return ""
	case doc.passage == "":
		width = excerptChars
	case len(text) <= width && width > excerptChars:
		return text
	}
	snippet := result.Snippet(text, width)
	if !hasAnyWord(snippet, missing...) {
		return ""
	}
	return snippet
}

// hasAnyWord reports whether text has one of the words, in any inflection.
func hasAnyWord(text string, words ...string) bool {
	stems := map[string]bool{}
	for _, word := range words {
		stems[rank.Stem(word)] = true
	}
	return len(words) > 0 && slices.ContainsFunc(rank.Words(text), func(word string) bool { return stems[rank.Stem(word)] })
}

// nameFit favours the very name that was asked for.
func nameFit(it item, name string) float64 {
	if strings.EqualFold(it.Name, name) || prose.IsOneOf(name, it.otherNames()...) {
		return 1.3
	}
	return 1
}

// prominence favours documented, top-level symbols of public packages.
func prominence(it item) float64 {
	factor := 1.0
	switch {
	case it.owner == nil:
		factor *= 1.15
	case it.Kind == model.Constructor, strings.Contains(it.Name, "."): // these repeat what their type or interface says
		factor *= 0.7
	}
	if it.Decls[0].Doc.Text == "" {
		factor *= 0.9
	}
	if it.pkg.Internal {
		factor *= 0.5
	}
	return factor
}

// taskFit is for a query of several words, which usually asks how to do something: that is what functions and
// methods are for, and seldom the deprecated ones.
func taskFit(it item) float64 {
	factor := 1.0
	if it.Kind != model.Function && it.Kind != model.Method && it.Kind != model.Overview {
		factor *= 0.8
	}
	if _, deprecated := deprecation(it.mainOverload().Doc); deprecated {
		factor *= 0.8
	}
	return factor
}
