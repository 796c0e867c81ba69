package apiref

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/search"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// documentsPerHit is how many documents a search first asks for, for each symbol that it wants.
const documentsPerHit = 5

// A ranking is a word index of every symbol.
type ranking struct {
	index     *rank.Index
	documents indexfile.Table[document]
	symbols   int
	// tops are the catalog's top-level items.
	tops []item
}

// A document is a symbol, or one passage of its long comment, in which a few words would otherwise count for nothing.
// It holds what ranking needs to know of the symbol, so that only the best ones are read from an index file.
type document struct {
	// top and member are the symbol's position in tops, and among the members of that.
	top, member int
	// symbol numbers the symbols, so that each is found once.
	symbol              int
	names               []string
	prominence, taskFit float32
	passage             string
}

func (r *ranking) code(c *indexfile.Coder) {
	indexfile.Pointer(c, &r.index, (*rank.Index).Code)
	indexfile.Number(c, &r.symbols)
	r.documents.Code(c, func(d *document, c *indexfile.Coder) {
		indexfile.Number(c, &d.top)
		indexfile.Number(c, &d.member)
		indexfile.Number(c, &d.symbol)
		indexfile.Texts(c, &d.names)
		indexfile.Float(c, &d.prominence)
		indexfile.Float(c, &d.taskFit)
		indexfile.Text(c, &d.passage)
	})
}

// newRanking takes the index from a slot, or else builds it.
func (c *catalog) newRanking(slot indexfile.Slot) *ranking {
	tops := c.topItems()
	r := indexfile.Get(slot, (*ranking).code, func() *ranking { return c.rank(tops) })
	r.tops = tops
	return r
}

func (c *catalog) rank(tops []item) *ranking {
	r := &ranking{}
	builder := rank.NewBuilder(
		rank.Field{Weight: 2.5, Cover: 0.3}, // name
		rank.Field{Weight: 1.5, Cover: 0.2}, // the type of a member
		rank.Field{Weight: 1},               // package and namespace
		rank.Field{Weight: 2},               // first sentence
		rank.Field{Weight: 0.3},             // signatures and the rest of the comments
		rank.Field{Weight: 0.6},             // a passage
	)
	var documents []document
	topSymbol := 0
	indexed := map[string]bool{}
	for i, top := range tops {
		for member, it := range top.withMembers {
			doc := document{top: i, member: member, symbol: topSymbol, names: append(it.otherNames(), it.Name)}
			doc.prominence = prominence(it)
			doc.taskFit = taskFit(it)
			if i == 0 || !it.sharesName(tops[i-1]) {
				doc.symbol = r.symbols
				r.symbols++
			}
			if member == noMember {
				topSymbol = doc.symbol
			}
			for _, passage := range c.addItem(builder, it, doc.names, indexed) {
				doc.passage = passage
				documents = append(documents, doc)
			}
		}
	}
	r.index = builder.Build()
	r.documents = indexfile.NewTable(documents)
	return r
}

// addItem adds a document for each passage of an item's long comments, and last one for the item. It returns the passage of
// each, which for the last is "". Indexed holds the long comments that have been added.
func (c *catalog) addItem(builder *rank.Builder, it item, names []string, indexed map[string]bool) (added []string) {
	owner := ""
	if it.owner != nil {
		owner = it.owner.Name
	}
	name := strings.Join(names, " ")
	place := it.pkg.Name + " " + it.topLevel().Namespace
	var rest strings.Builder
	for _, decl := range it.Decls {
		rest.WriteString(decl.Signature + " ")
	}
	for _, comment := range c.comments(it) {
		rest.WriteString(prose.HeadBytes(comment, longestPassage) + " ")
		if len(comment) <= longestPassage || indexed[comment] { // The constants of a group share one.
			continue
		}
		indexed[comment] = true
		for _, passage := range passages(comment) {
			builder.Add(name, owner, place, "", "", passage)
			added = append(added, passage)
		}
	}
	builder.Add(name, owner, place, c.summary(it, it.mainOverload()), rest.String())
	return append(added, "")
}

// search returns the best symbols of an area, enough for one answer from offset on, and how many match.
func (r *ranking) search(query string, area *searchArea, all []*searchArea, offset int) (best []hit, total int) {
	name, _ := parseName(query)
	fit := func(doc *document) float32 { return nameFit(doc, model.LastName(name)) }
	documents := r.documents.Cursor()
	wanted := min(offset, r.symbols) + hitsPerAnswer
	matched := make([]bool, r.symbols)
	opts := rank.Options{Limit: wanted * documentsPerHit}
	opts.Filter = func(number int) bool {
		doc := documents.At(number)
		if !area.inside.has(r.tops[doc.top]) {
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
		fit = func(doc *document) float32 { return doc.taskFit }
		opts.Interpret = func(word string) rank.Sense { return rank.Sense{Weight: 1, Synonyms: search.Synonyms(word)} }
	}
	opts.Prior = func(doc int) float64 { return float64(documents.At(doc).prominence * fit(documents.At(doc))) }
	result := r.index.Search(query, opts)
	top := r.bestOfEachSymbol(result.Hits)
	if len(top) < min(wanted, total) { // The passages of a few symbols filled the list.
		opts.Limit = 0
		top = r.bestOfEachSymbol(r.index.Search(query, opts).Hits)
	}
	for _, h := range top[:min(len(top), wanted)] {
		doc := r.documents.At(h.Doc)
		it := r.tops[doc.top].member(doc.member)
		excerpt := func(width int) string { return area.excerpt(it, doc.passage, query, result, width) }
		best = append(best, hit{item: it, area: area, score: h.Score, excerpt: excerpt})
	}
	return best, total
}

func (r *ranking) bestOfEachSymbol(hits []rank.Hit) []rank.Hit {
	listed := map[int]bool{}
	return slices.DeleteFunc(hits, func(h rank.Hit) bool {
		symbol := r.documents.At(h.Doc).symbol
		repeated := listed[symbol]
		listed[symbol] = true
		return repeated
	})
}

// excerpt returns the part of an item's passage or comments that has words of the query which its line in an answer
// lacks, if there is such a part. A passage that fits is given as written, since it may be a table.
func (c *catalog) excerpt(it item, passage, query string, result rank.Result, width int) string {
	line := it.qualifiedName() + it.also() + c.summary(it, it.mainOverload())
	missing := slices.DeleteFunc(rank.Words(query), rank.IsStopWord)
	missing = slices.DeleteFunc(missing, func(word string) bool { return hasAnyWord(line, word) })
	text := cmp.Or(passage, strings.Join(c.comments(it), "\n"))
	switch {
	case !hasAnyWord(text, missing...):
		return ""
	case passage == "":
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
func nameFit(doc *document, name string) float32 {
	if prose.IsOneOf(name, doc.names...) {
		return 1.3
	}
	return 1
}

// prominence favours documented, top-level symbols of public packages.
func prominence(it item) float32 {
	factor := float32(1)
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
func taskFit(it item) float32 {
	factor := float32(1)
	if it.Kind != model.Function && it.Kind != model.Method && it.Kind != model.Overview {
		factor *= 0.8
	}
	if _, deprecated := deprecation(it.mainOverload().Doc); deprecated {
		factor *= 0.8
	}
	return factor
}
