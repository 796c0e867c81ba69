package search

import (
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/httpmethod"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// A profile is what can be told about an operation without decoding it.
type profile struct {
	spec *spec.Spec
	// number is the operation's position in spec.
	number       int32
	method       string
	isDeprecated bool
	// depth counts the parts of its route.
	depth int32
	// isItem says that the route ends in a parameter, and so names one thing.
	isItem bool
	verb   string // the word that names its action, if it has one
	action action
	// object is the word, in the singular, for what it acts on: the last noun in its path.
	object string
	// pathVerb is the verb that ends its path, as in /mail/{id}/trash.
	pathVerb string
	// own marks an operation on the caller's own things, such as GET /me/playlists.
	own bool
	// hasTwoVerbs says that its title may be like "list or watch pods".
	hasTwoVerbs bool
	// namesCaller says that its name or title has a word for the caller.
	namesCaller bool
	// The details are in stored, if that is set, and else in built. Ranking needs them of only a few matches.
	built  details
	stored *indexfile.Cursor[details]
	// These are not stored.
	builtRoute route
	builtTitle string
}

// details are the words of a path besides its object and verb.
type details struct {
	parameters []string
	// qualifiers are the nouns before the object, as "disk" is in DeleteDiskImage.
	qualifiers []string
	// above holds the other words, in the singular.
	above []string
}

func (p *profile) details() *details {
	if p.stored != nil {
		return p.stored.At(int(p.number))
	}
	return &p.built
}

func (w *details) code(c *indexfile.Coder) {
	indexfile.Texts(c, &w.parameters)
	indexfile.Texts(c, &w.qualifiers)
	indexfile.Texts(c, &w.above)
}

func (p *profile) code(c *indexfile.Coder) {
	indexfile.Number(c, &p.number)
	indexfile.Number(c, &p.depth)
	indexfile.Number(c, &p.action)
	indexfile.Flags(c, &p.isItem, &p.own, &p.hasTwoVerbs, &p.namesCaller, &p.isDeprecated)
	indexfile.Text(c, &p.method)
	indexfile.Text(c, &p.verb)
	indexfile.Text(c, &p.object)
	indexfile.Text(c, &p.pathVerb)
}

func (p *profile) operation() *spec.Operation { return p.spec.OperationAt(int(p.number)) }

func (p *profile) route() route {
	if p.stored != nil {
		return routeOf(p.operation())
	}
	return p.builtRoute
}

func (p *profile) title() string {
	if p.stored != nil {
		return titleOf(p.operation())
	}
	return p.builtTitle
}

func titleOf(op *spec.Operation) string {
	if op.Summary != "" {
		return op.Summary
	}
	return firstSentence(op.Description())
}

func (p *profile) isSafe() bool { return httpmethod.IsSafe(p.method) }

func profileOf(op *spec.Operation) profile {
	r := routeOf(op)
	p := profile{builtRoute: r, method: op.Method, isDeprecated: op.Deprecated, depth: int32(len(r)), isItem: r.item()}
	p.built.parameters = r.parameters()
	p.builtTitle = titleOf(op)
	p.hasTwoVerbs = strings.Contains(p.builtTitle, " or ")
	last, others := r.resource()
	words := rank.Words(last)
	above := rank.Words(strings.Join(others, " "))
	p.own = english().anyIn("self", above) || len(others) > 0 && r[0].Literal == "user" && r[1].Literal != ""
	p.namesCaller = namesCaller(words) || namesCaller(rank.Words(p.builtTitle))
	// AddUserToGroup acts on a user.
	if at := slices.IndexFunc(words, isPreposition); at > 1 && at < len(words)-1 {
		above = append(above, words[at+1:]...)
		words = words[:at]
	}
	for _, word := range above {
		p.built.above = append(p.built.above, rank.Singular(word))
	}
	// Some APIs keep their paths in the singular, as in "GET /project: Get all projects".
	plural := len(words) > 0 && (isPlural(words[len(words)-1]) ||
		op.Safe() && strings.Contains(strings.ToLower(p.title()), pluralOf(words[len(words)-1])))
	p.verb = p.findVerb(op.ID, words)
	p.action = p.findAction(op.Path, plural)
	for i, word := range slices.Backward(words) {
		if v, ok := english().verb(word); !ok || isPlural(word) || !v.generic && p.isSafe() {
			p.object = rank.Singular(word)
			for _, before := range words[:i] {
				if _, isVerb := english().verb(before); !isVerb && !rank.IsStopWord(before) {
					p.built.qualifiers = append(p.built.qualifiers, rank.Singular(before))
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
func (p *profile) findVerb(id string, resource []string) string {
	title, _, _ := strings.Cut(p.title(), " ")
	words := rank.Words(title)
	// "Returns the new comment" says what comes back, not what is done.
	if len(words) > 0 && (words[0] != "returns" || p.isSafe()) {
		if _, ok := english().verb(words[0]); ok {
			return rank.Singular(words[0])
		}
	}
	for _, word := range slices.Concat(rank.Words(id), resource) {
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
func (p *profile) findAction(path string, plural bool) action {
	v, _ := english().verb(p.verb)
	// A GET whose title starts "Report" or "Order" reads, unless its path has that word as well.
	isOnlyProse := p.isSafe() && !v.generic && !strings.Contains(strings.ToLower(path), p.verb)
	if strings.EqualFold(p.verb, p.method) || isOnlyProse {
		v = verb{}
	}
	switch {
	case p.method == http.MethodDelete:
		return remove
	case v.generic && v.action != read, v.action == undo && !p.isSafe():
		return v.action
	case v.generic || p.isSafe() && (v.action.reads() || v.action == unstated):
		if plural && (!p.isItem || saysList(p.title())) {
			return list
		}
		return read
	case v.action == remove:
		return remove
	case p.method == http.MethodPatch, p.isItem && v.action != write && v.action != create:
		return update
	case p.method == http.MethodPut && v.action == unstated:
		return update
	case p.method == http.MethodPost && plural && !p.isItem:
		return create
	}
	return write
}
