package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// A Location is the part of a request that a parameter goes in.
type Location string

// The locations of parameters.
const (
	InPath   Location = "path"
	InQuery  Location = "query"
	InHeader Location = "header"
	InCookie Location = "cookie"
	// InQueryString is a parameter that is the whole query, in its MediaType.
	InQueryString Location = "querystring"
)

// Group returns the group of a call's arguments in which a parameter of this location is given.
func (l Location) Group() Location {
	if l == InQueryString {
		return InQuery
	}
	return l
}

// A Style is a way to write arrays and objects as text.
type Style string

// The styles of OpenAPI, which Swagger's collection formats are mapped to. There the delimited ones
// may also occur in a path or a header.
const (
	Simple         Style = "simple"
	Label          Style = "label"
	Matrix         Style = "matrix"
	Form           Style = "form"
	SpaceDelimited Style = "spaceDelimited"
	PipeDelimited  Style = "pipeDelimited"
	TabDelimited   Style = "tabDelimited"
	DeepObject     Style = "deepObject"
	// Cookie is like Form, with no percent-encoding and "; " between pairs.
	Cookie Style = "cookie"
)

// Serialization says how a value is written as text, with defaults filled in.
type Serialization struct {
	Style         Style
	Explode       bool
	AllowReserved bool
	// Items is set for Swagger's list of lists, and is for the inner ones.
	Items *Serialization
}

// A Parameter is a named input of an operation, other than its body.
type Parameter struct {
	Name        string
	In          Location
	Description string
	Required    bool
	Deprecated  bool
	Schema      *jsonschema.Schema
	// MediaType is set for a parameter that is written in that type instead of a style.
	MediaType string
	// Encodings are those of a querystring written as a form.
	Encodings map[string]Encoding
	Serialization
	// SpansSegments marks a path parameter whose slashes are sent as they are.
	SpansSegments bool
	// AllowEmpty says that the empty string may be sent whatever the schema is.
	AllowEmpty bool

	node tree.Node
}

func (r reader) readParameters() {
	var all []*Parameter
	indexOf := map[parameterKey]int{}
	for _, list := range []tree.Node{r.item().parameters, r.Node().Get("parameters")} {
		for written := range r.requestPart(list).Items() {
			p := r.parameter(written)
			if p == nil {
				continue
			}
			if at, ok := indexOf[p.parameterKey()]; ok {
				all[at] = p
			} else {
				indexOf[p.parameterKey()] = len(all)
				all = append(all, p)
			}
		}
	}
	r.readSwaggerBody(all)
	for _, p := range all {
		if r.isReserved(p) {
			r.Reserved = append(r.Reserved, p)
		} else if p.In != inBody && p.In != inFormData {
			r.Parameters = append(r.Parameters, p)
		}
	}
	r.matchRoute()
}

// A parameterKey identifies a parameter. An operation's parameter overrides the path's one with the same key.
type parameterKey struct {
	in   Location
	name string
}

func (p *Parameter) parameterKey() parameterKey {
	if p.In == InHeader {
		return parameterKey{p.In, strings.ToLower(p.Name)}
	}
	return parameterKey{p.In, p.Name}
}

// isReserved reports whether p is a header that OpenAPI describes by other means.
func (r reader) isReserved(p *Parameter) bool {
	is := func(name string) bool { return p.In == InHeader && strings.EqualFold(p.Name, name) }
	return is("Accept") || is("Content-Type") || is("Authorization") && !r.src.swagger
}

func (r reader) parameter(written tree.Node) *Parameter {
	node := r.requestPart(written)
	if !node.Exists() {
		return nil
	}
	known, _ := r.src.parameters.Load(node)
	p, ok := known.(*Parameter)
	if !ok {
		p = r.src.readParameter(node)
		if node != written {
			r.src.parameters.Store(node, p)
		}
	}
	if !slices.Contains([]Location{InPath, InQuery, InHeader, InCookie, InQueryString, inBody, inFormData}, p.In) || !node.Get("name").Exists() {
		r.warn(codeMalformed, written, `a parameter without a name or a known "in" is left out`)
		return nil
	}
	if description := written.Get("description").Text(); node != written && description != "" {
		described := *p
		described.Description = description
		return &described
	}
	return p
}

func (src *source) readParameter(node tree.Node) *Parameter {
	p := &Parameter{node: node}
	for name, value := range node.Members() {
		switch name {
		case "name":
			p.Name = value.Text()
		case "in":
			p.In = Location(strings.ToLower(value.Text()))
		case "description":
			p.Description = src.text(value)
		case "required":
			p.Required = value.Bool()
		case "deprecated":
			p.Deprecated = value.Bool()
		case "allowEmptyValue":
			p.AllowEmpty = value.Bool()
		case "schema":
			p.Schema = src.schemas.At(value)
		case "content":
			if media := src.readContent(value).Preferred(); media != nil {
				p.MediaType = media.Type
				p.Schema = media.Schema
				p.Encodings = media.Encodings
			}
		case "x-multi-segment", "x-ms-skip-url-encoding":
			p.SpansSegments = p.SpansSegments || value.Bool()
		}
	}
	style := Form
	if p.In == InPath || p.In == InHeader {
		style = Simple
	}
	p.Serialization = readSerialization(node, style)
	if src.swagger && !node.Get("style").Exists() {
		p.Serialization = collectionFormat(node, style)
	}
	// Swagger writes a parameter's type in the parameter itself, and so do sloppy later specs.
	if p.Schema == nil && node.Get("type").Exists() {
		p.Schema = src.schemas.At(node)
	}
	p.SpansSegments = p.In == InPath && (p.SpansSegments || p.AllowReserved || requiresSlash(jsonschema.Undelimited(p.Schema.Shape().Pattern)))
	if p.Required && p.In != InPath && p.In != inBody && p.mayBeEmptyObject() {
		p.Required = false
	}
	return p
}

// Spread returns the parameters that a request has for p: one for each field of an object that is
// written field by field, as in page=1&size=5 or page[size]=5, and otherwise p alone.
func (p *Parameter) Spread() []*Parameter {
	fields := p.Schema.Shape().Properties
	exploded := p.In == InQuery && p.MediaType == "" && (p.Style == DeepObject || p.Style == Form && p.Explode)
	if len(fields) == 0 || !exploded && (p.In != InQueryString || Essence(p.MediaType) != FormType) {
		return []*Parameter{p}
	}
	var spread []*Parameter
	for _, field := range fields {
		own := &Parameter{Name: field.Name, In: InQuery, Required: p.Required && field.Required, Schema: field.Schema}
		own.Serialization = Serialization{Style: Form, Explode: true}
		if p.Style == DeepObject {
			own.Name = p.Name + "[" + field.Name + "]"
		}
		spread = append(spread, own)
	}
	return spread
}

// mayBeEmptyObject reports whether {} is a valid value that is written as nothing, like no value.
func (p *Parameter) mayBeEmptyObject() bool {
	shape := p.Schema.Shape()
	if shape.Types != jsonschema.Object || IsJSON(p.MediaType) || len(shape.Unions) > 0 {
		return false
	}
	hasMinimum := slices.ContainsFunc(shape.Limits, func(l jsonschema.Limit) bool { return l.Keyword == "minProperties" && l.Value != "0" })
	needed := func(name string) bool { return !jsonschema.Request.Excuses(shape.Property(name).Shape()) }
	return !hasMinimum && !slices.ContainsFunc(shape.Required, needed)
}

func readSerialization(n tree.Node, usual Style) Serialization {
	s := Serialization{Style: cmp.Or(Style(n.Get("style").Text()), usual), AllowReserved: n.Get("allowReserved").Bool()}
	s.Explode = s.Style == Form || s.Style == Cookie
	if n.Get("explode").Exists() {
		s.Explode = n.Get("explode").Bool()
	}
	return s
}
