package search

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
)

const (
	// maxEnumValues keeps lists of countries and currencies from drowning the other inputs.
	maxEnumValues = 30
	// maxDescription leaves out the tail of a long description, which is mostly examples and boilerplate.
	maxDescription = 2000
	maxSentence    = 200
)

func (f *Finder) buildIndex() *rank.Index {
	builder := rank.NewBuilder(
		rank.Field{Weight: 2, Cover: 0.5},   // title
		rank.Field{Weight: 1.5, Cover: 0.4}, // last segment of the path
		rank.Field{Weight: 1, Cover: 0.3},   // path
		rank.Field{Weight: 1, Cover: 0.2},   // operationId
		rank.Field{Weight: 1},               // action and method
		rank.Field{Weight: 0.5},             // tags
		rank.Field{Weight: 0.5},             // description
		rank.Field{Weight: 0.4},             // names and values of inputs
		rank.Field{Weight: 0.06},            // descriptions of inputs
		rank.Field{Weight: 0.1},             // names in the response
	)
	var decoding sync.WaitGroup
	defer decoding.Wait()
	var indexing atomic.Int64
	decoding.Go(func() { decodeBackwards(f.spec.Operations(), &indexing) })
	outlines := outlines{}
	for p := range f.catalog().all() {
		indexing.Store(int64(p.number))
		resource, others := p.route().resource()
		inputs := outlines.inputs(p.operation().Detail())
		builder.Add(
			p.title(),
			resource,
			strings.Join(append(others, resource), " "),
			p.operation().ID,
			actionNames[p.action]+" "+p.method,
			strings.Join(p.operation().Tags, " "),
			prose.Plain(prose.Head(p.operation().Description(), maxDescription)),
			inputs.names,
			inputs.descriptions,
			outlines.outputs(p.operation().Detail()),
		)
	}
	return builder.Build()
}

// decodeBackwards decodes operations from the last one down until it meets the indexer, which starts from the
// first. Decoding is the costliest part of indexing, and the spec caches it, so two cores share the work.
func decodeBackwards(operations []*spec.Operation, indexing *atomic.Int64) {
	// The indexer will hit the same panic, in a goroutine whose caller can recover from it.
	defer func() { _ = recover() }()
	outlines := outlines{}
	for i, op := range slices.Backward(operations) {
		if int64(i) <= indexing.Load() {
			return
		}
		outlines.inputs(op.Detail())
		outlines.outputs(op.Detail())
	}
}

func firstSentence(description string) string { return prose.Summary(description, maxSentence) }

// optionSentences returns what the options of a schema's unions say of themselves.
func optionSentences(s *jsonschema.Schema) (sentences []string) {
	for _, option := range s.Shape().DescribedOptions() {
		sentences = append(sentences, firstSentence(option.Description))
	}
	return sentences
}

// An outline is the searchable text of a schema or of an operation's inputs.
type outline struct{ names, descriptions string }

// outlines remembers the outlines of named schemas, which many operations share.
type outlines map[outlineKey]outline

type outlineKey struct {
	id   *jsonschema.Schema
	deep bool
}

func (o outlines) inputs(detail *spec.Detail) outline {
	var names, descriptions []string
	for _, p := range detail.Parameters {
		names = append(names, p.Name)
		if p.In == spec.InQuery {
			names = append(names, o.of(p.Schema, false).names)
			descriptions = append(descriptions, firstSentence(p.Description))
			descriptions = append(descriptions, optionSentences(p.Schema)...)
		}
	}
	if detail.Body != nil {
		body := o.of(detail.Body.Content.Preferred().Schema, true)
		names = append(names, body.names)
		descriptions = append(descriptions, body.descriptions)
	}
	return outline{strings.Join(names, " "), strings.Join(descriptions, " ")}
}

func (o outlines) outputs(detail *spec.Detail) string {
	if success := detail.Success(); success != nil && len(success.Content) > 0 {
		return o.of(success.Content.Preferred().Schema, false).names
	}
	return ""
}

// of outlines a schema's values and fields; deep adds each field's description, values and own fields.
func (o outlines) of(s *jsonschema.Schema, deep bool) outline {
	shape := s.Shape()
	if shape.Items != nil {
		shape = shape.Items.Shape()
	}
	key := outlineKey{shape.ID, deep}
	if known, ok := o[key]; ok {
		return known
	}
	var names, descriptions []string
	for _, value := range shape.Enum[:min(len(shape.Enum), maxEnumValues)] {
		names = append(names, string(value))
	}
	for _, field := range shape.Fields() {
		names = append(names, field.Name)
		if deep {
			names = append(names, o.of(field.Schema, false).names)
			descriptions = append(descriptions, firstSentence(field.Schema.Shape().Description))
			descriptions = append(descriptions, optionSentences(field.Schema)...)
		}
	}
	found := outline{strings.Join(names, " "), strings.Join(descriptions, " ")}
	if shape.Name != "" {
		o[key] = found
	}
	return found
}
