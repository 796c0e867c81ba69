package search

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// A profile is what can be told about an operation without decoding it.
type profile struct {
	op *spec.Operation
	// number is the position of op in the spec.
	number int32
	// depth counts the parts of its route.
	depth int32
	// isItem says that the route ends in a parameter, and so names one thing.
	isItem bool
	// sentence stands in for a missing summary.
	sentence string
	verb     string // the word that names its action, if it has one
	action   action
	// object is the word, in the singular, for what it acts on: the last noun in its path.
	object string
	// pathVerb is the verb that ends its path, as in /mail/{id}/trash.
	pathVerb string
	// own marks an operation on the caller's own things, such as GET /me/playlists.
	own bool
	// words are read from stored, if that is set. Ranking looks at every match, but at the words of only a few.
	words  pathWords
	stored *indexfile.Cursor[pathWords]
}

// pathWords are the words of a path besides its object and verb.
type pathWords struct {
	parameters []string
	// qualifiers are the nouns before the object, as "disk" is in DeleteDiskImage.
	qualifiers []string
	// above holds the other words, in the singular.
	above []string
}

func (p *profile) path() *pathWords {
	if p.stored != nil {
		return p.stored.At(int(p.number))
	}
	return &p.words
}

func (w *pathWords) code(c *indexfile.Coder) {
	indexfile.Texts(c, &w.parameters)
	indexfile.Texts(c, &w.qualifiers)
	indexfile.Texts(c, &w.above)
}

func (p *profile) code(c *indexfile.Coder) {
	indexfile.Number(c, &p.number)
	indexfile.Number(c, &p.depth)
	indexfile.Number(c, &p.action)
	indexfile.Flags(c, &p.isItem, &p.own)
	indexfile.Text(c, &p.sentence)
	indexfile.Text(c, &p.verb)
	indexfile.Text(c, &p.object)
	indexfile.Text(c, &p.pathVerb)
}

func (p *profile) title() string { return cmp.Or(p.op.Summary, p.sentence) }

func profileOf(op *spec.Operation, r route) profile {
	p := profile{op: op, depth: int32(len(r)), isItem: r.item()}
	p.words.parameters = r.parameters()
	if op.Summary == "" {
		p.sentence = firstSentence(op.Description())
	}
	last, others := r.resource()
	words := rank.Words(last)
	above := rank.Words(strings.Join(others, " "))
	p.own = english().anyIn("self", above) || len(others) > 0 && r[0].Literal == "user" && r[1].Literal != ""
	// AddUserToGroup acts on a user.
	if at := slices.IndexFunc(words, isPreposition); at > 1 && at < len(words)-1 {
		above = append(above, words[at+1:]...)
		words = words[:at]
	}
	for _, word := range above {
		p.words.above = append(p.words.above, rank.Singular(word))
	}
	// Some APIs keep their paths in the singular, as in "GET /project: Get all projects".
	plural := len(words) > 0 && (isPlural(words[len(words)-1]) ||
		op.Safe() && strings.Contains(strings.ToLower(p.title()), pluralOf(words[len(words)-1])))
	p.verb = p.findVerb(words)
	p.action = p.findAction(plural)
	for i, word := range slices.Backward(words) {
		if v, ok := english().verb(word); !ok || isPlural(word) || !v.generic && p.op.Safe() {
			p.object = rank.Singular(word)
			for _, before := range words[:i] {
				if _, isVerb := english().verb(before); !isVerb && !rank.IsStopWord(before) {
					p.words.qualifiers = append(p.words.qualifiers, rank.Singular(before))
				}
			}
			break
		}
		p.pathVerb = word
	}
	if p.object == "" && len(others) > 0 {
		if words := rank.Words(others[len(others)-1]); len(words) > 0 {
			p.object = rank.Singular(words[len(words)-1])
		}
	}
	return p
}

// findVerb looks where authors put the verb: first in the title, else in the operationId or the path.
func (p *profile) findVerb(resource []string) string {
	title, _, _ := strings.Cut(p.title(), " ")
	words := rank.Words(title)
	// "Returns the new comment" says what comes back, not what is done.
	if len(words) > 0 && (words[0] != "returns" || p.op.Safe()) {
		if _, ok := english().verb(words[0]); ok {
			return rank.Singular(words[0])
		}
	}
	for _, word := range slices.Concat(rank.Words(p.op.ID), resource) {
		if v, ok := english().verb(word); ok && v.generic && !isPlural(word) {
			return word
		}
	}
	return ""
}

func pluralOf(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && !strings.HasSuffix(stem, "e") {
		return stem + "ies"
	}
	return noun + "s"
}

// saysList reports whether a title starts as "Get all flags" or "Returns a list of flags" does.
func saysList(title string) bool {
	_, rest, _ := strings.Cut(title, " ")
	return strings.HasPrefix(rest, "all ") || strings.HasPrefix(rest, "a list ")
}

// findAction weighs the verb against the method, since RPC APIs read with POST and even write with GET.
func (p *profile) findAction(plural bool) action {
	v, _ := english().verb(p.verb)
	// A GET whose title starts "Report" or "Order" reads, unless its path has that word as well.
	isOnlyProse := p.op.Safe() && !v.generic && !strings.Contains(strings.ToLower(p.op.Path), p.verb)
	if strings.EqualFold(p.verb, p.op.Method) || isOnlyProse {
		v = verb{}
	}
	switch {
	case p.op.Method == http.MethodDelete:
		return remove
	case v.generic && v.action != read, v.action == undo && !p.op.Safe():
		return v.action
	case v.generic || p.op.Safe() && (v.action.reads() || v.action == unstated):
		if plural && (!p.isItem || saysList(p.title())) {
			return list
		}
		return read
	case v.action == remove:
		return remove
	case p.op.Method == http.MethodPatch, p.isItem && v.action != write && v.action != create:
		return update
	case p.op.Method == http.MethodPut && v.action == unstated:
		return update
	case p.op.Method == http.MethodPost && plural && !p.isItem:
		return create
	}
	return write
}
