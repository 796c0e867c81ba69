package docs

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/text/rank"
)

// synonymWeight is what a synonym earns, where the word itself earns 1.
const synonymWeight = 0.7

//go:embed synonyms.txt
var synonymsText string

// synonyms are by stem.
var synonyms = sync.OnceValue(func() map[string][]rank.Synonym {
	byStem := map[string][]rank.Synonym{}
	for line := range strings.Lines(synonymsText) {
		line, _, _ = strings.Cut(line, "#")
		group := strings.Fields(line)
		for _, word := range group {
			stem := rank.Stem(word)
			for _, other := range group {
				byStem[stem] = append(byStem[stem], rank.Synonym{Word: other, Weight: synonymWeight})
			}
		}
	}
	return byStem
})

func senseOf(word string) rank.Sense {
	return rank.Sense{Weight: 1, Synonyms: synonyms()[rank.Stem(word)]}
}
