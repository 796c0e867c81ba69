package definitions

import (
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/search"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// A searcher holds what can be searched of one catalog.
type searcher struct {
	// texts has the operations first, then the types. types is that second part.
	texts, types []searchText
	// The indexes are built by the first search for several words.
	typeIndex   func() *rank.Index
	operations  *search.Finder
	byOperation map[*spec.Operation]*definition
}

// A searchText is the searchable text of one definition, without that of the definitions it refers to.
type searchText struct {
	*definition
	// fields are the names of properties and parameters, and enum values.
	fields []string
	// These are in lower case.
	names, lowerFields []string
	prose              string
}

func newSearcher(c *catalog) *searcher {
	s := &searcher{texts: mapped(c.definitions(), searchTextOf), byOperation: map[*spec.Operation]*definition{}}
	s.types = s.texts
	if c.api != nil {
		s.operations = search.New(c.api)
		s.types = s.texts[c.api.Count():]
		for _, text := range s.texts[:c.api.Count()] {
			s.byOperation[text.operation] = text.definition
		}
	}
	s.typeIndex = sync.OnceValue(func() *rank.Index {
		b := rank.NewBuilder(rank.Field{Weight: 3, Cover: 0.5}, rank.Field{Weight: 1.5}, rank.Field{Weight: 1}, rank.Field{Weight: 0.3})
		for _, text := range s.types {
			b.Add(text.name, text.summary(), strings.Join(text.fields, " "), text.prose)
		}
		return b.Build()
	})
	return s
}

func searchTextOf(d *definition) searchText {
	text := searchText{definition: d, names: []string{d.name}}
	var prose []string
	if op := d.operation; op != nil {
		text.names = append(text.names, op.Path, op.ID)
		prose = append(prose, op.Tags...)
		for _, parameter := range op.Detail().Parameters {
			text.fields = append(text.fields, parameter.Name)
		}
	}
	walk(d.node, func(name string, member tree.Node) {
		switch name {
		case "properties":
			for property := range member.Members() {
				text.fields = append(text.fields, property)
			}
		case "enum", "const":
			text.fields = append(text.fields, member.Texts()...)
		case "title", "summary", "description":
			prose = append(prose, member.Text())
		}
	})
	text.names = mapped(text.names, strings.ToLower)
	text.lowerFields = mapped(text.fields, strings.ToLower)
	text.prose = strings.ToLower(strings.Join(prose, "\n"))
	return text
}

// rank ranks operations as the explorer does, and types beside them.
func (s *searcher) rank(query string) []hit {
	var hits []hit
	if s.operations != nil {
		for _, h := range s.operations.Search(query, search.Options{}).Hits {
			hits = append(hits, hit{definition: s.byOperation[h.Operation], score: h.Score})
		}
	}
	for _, h := range s.typeIndex().Search(query, rank.Options{}).Hits {
		hits = append(hits, hit{definition: s.types[h.Doc].definition, score: h.Score})
	}
	return hits
}
