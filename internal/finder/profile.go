package finder

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/search"
	"github.com/apishelf/apishelf/internal/spec"
)

// maxTitleBytes cuts a first sentence that never ends.
const maxTitleBytes = 200

// A profile is what can be told about an operation without decoding it.
type profile struct {
	op     *spec.Operation
	route  route
	title  string
	verb   string // the word that names its action, if it has one
	action action
	// resource holds the singular words of the last literal segment, without a verb.
	resource []string
}

func profileOf(op *spec.Operation) profile {
	p := profile{op: op, route: routeOf(op), title: op.Summary}
	if p.title == "" {
		p.title = firstSentence(plainText(op.Description()))
	}
	last, _ := p.route.resource()
	words := search.Words(last)
	plural := len(words) > 0 && search.Singular(words[len(words)-1]) != words[len(words)-1]
	p.verb = p.findVerb(words)
	p.action = p.findAction(plural)
	for _, word := range words {
		if v, _ := english().verb(word); !v.plain || len(words) == 1 && plural {
			p.resource = append(p.resource, search.Singular(word))
		}
	}
	return p
}

// findVerb looks where authors put the verb: first in the title, else in the operationId or the path.
func (p profile) findVerb(resource []string) string {
	title, _, _ := strings.Cut(p.title, " ")
	words := search.Words(title)
	if len(words) > 0 {
		if _, ok := english().verb(words[0]); ok {
			return search.Singular(words[0])
		}
	}
	for _, word := range slices.Concat(search.Words(p.op.ID), resource) {
		if v, ok := english().verb(word); ok && v.plain && word == search.Singular(word) {
			return word
		}
	}
	return ""
}

// findAction weighs the verb against the method, since RPC APIs read with POST and even write with GET.
func (p profile) findAction(plural bool) action {
	v, _ := english().verb(p.verb)
	if strings.EqualFold(p.verb, p.op.Method) {
		v = verb{}
	}
	switch {
	case p.op.Method == "DELETE":
		return remove
	case v.plain && v.action != read, v.action == undo && !p.op.Safe():
		return v.action
	case v.plain || p.op.Safe() && (v.action.reads() || v.action == unstated):
		if plural && !p.route.item() {
			return list
		}
		return read
	case v.action == remove:
		return remove
	case p.op.Method == "PATCH", p.route.item() && v.action != write && v.action != create:
		return update
	case p.op.Method == "PUT" && v.action == unstated:
		return update
	case p.op.Method == "POST" && plural && !p.route.item():
		return create
	}
	return write
}

func firstSentence(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text[:min(len(text), maxTitleBytes)]), "\n\n")
	text, _, _ = strings.Cut(text, ". ")
	text, _, _ = strings.Cut(text, ".\n")
	text, _, _ = strings.Cut(text, "。")
	return text
}

// plainText drops the HTML tags and the targets of Markdown links, whose words say nothing.
func plainText(text string) string {
	var plain strings.Builder
	for {
		at := strings.IndexAny(text, "<]")
		if at < 0 {
			break
		}
		plain.WriteString(text[:at])
		end := 0
		if text[at] == '<' {
			end = strings.IndexByte(text[at:], '>')
		} else if strings.HasPrefix(text[at:], "](") {
			end = strings.IndexByte(text[at:], ')')
		}
		plain.WriteByte(' ')
		text = text[at+max(end, 0)+1:]
	}
	if plain.Len() == 0 {
		return text
	}
	plain.WriteString(text)
	return strings.TrimSpace(plain.String())
}
