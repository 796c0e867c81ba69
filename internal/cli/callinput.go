package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// callInput is the input of call_endpoint.
type callInput struct {
	Endpoint   string         `json:"endpoint"`
	Select     string         `json:"select,omitempty"`
	SaveAs     string         `json:"save_as,omitempty"`
	Unchecked  bool           `json:"unchecked,omitzero"`
	Body       jsontext.Value `json:"body,omitzero"`
	Pagination struct {
		MaxPages int `json:"maxPages"`
	} `json:"pagination,omitzero"`
	Stream struct {
		Events  int `json:"events"`
		Seconds int `json:"seconds"`
	} `json:"stream,omitzero"`
	Path   fields `json:"path,omitempty"`
	Query  fields `json:"query,omitempty"`
	Header fields `json:"header,omitempty"`
	Cookie fields `json:"cookie,omitempty"`
}

type fields = map[string]jsontext.Value

// binaryValue is how a call takes the bytes of a file.
type binaryValue struct {
	Base64   []byte `json:"base64"`
	Filename string `json:"filename,omitempty"`
}

const inBody spec.Location = "body"

// callInput turns the command's arguments into those of call_endpoint.
func (p *program) callInput(toolset *api.Toolset, args []string, flags callFlags) (callInput, error) {
	in := callInput{Endpoint: args[0], Select: flags.Select, Unchecked: flags.Unchecked, Path: fields{}, Query: fields{}, Header: fields{}, Cookie: fields{}}
	args = args[1:]
	if len(args) > 0 && strings.HasPrefix(args[0], "/") {
		in.Endpoint = in.Endpoint + " " + args[0]
		args = args[1:]
	}
	_, in.SaveAs = filepath.Split(flags.Output)
	switch {
	case flags.Output == "-" || flags.Output != "" && in.SaveAs == "":
		return in, usageError("--output takes a file's name; without it the body goes to standard output")
	case flags.Output != "" && flags.Select != "":
		return in, usageError("--output saves the body as it came; to keep what --select makes of it, redirect the output")
	}
	in.Stream.Events = flags.Events
	in.Stream.Seconds = flags.Seconds
	in.Pagination.MaxPages = flags.MaxPages
	if flags.AllPages {
		in.Pagination.MaxPages = cmp.Or(flags.MaxPages, maxPages)
	}
	op, err := toolset.Find(in.Endpoint)
	if err != nil {
		if s := toolset.Summaries()[0]; s.Allowed.Count() < s.Spec.Count() {
			err = fmt.Errorf("%w\nThe policy allows %d of the spec's %d operations", err, s.Allowed.Count(), s.Spec.Count())
		}
		return in, err
	}
	body := fields{}
	groups := map[spec.Location]fields{spec.InPath: in.Path, spec.InQuery: in.Query, spec.InHeader: in.Header, spec.InCookie: in.Cookie, inBody: body}
	if err := p.assign(groups, op, args); err != nil {
		return in, err
	}
	switch {
	case flags.Body != "" && len(body) > 0:
		err = usageError("give the body either with --body or as NAME=VALUE, not both")
	case flags.Body != "":
		in.Body, err = p.wholeBody(flags.Body, bodyMedia(op, in.Header))
	case len(body) > 0:
		in.Body, err = json.Marshal(body, json.Deterministic(true))
	}
	return in, err
}

// A destination is where the value of a NAME=VALUE goes.
type destination struct {
	group  spec.Location
	name   string
	schema *jsonschema.Schema
}

func (p *program) assign(groups map[spec.Location]fields, op *spec.Operation, pairs []string) error {
	var destinations []destination
	for _, parameter := range op.Detail().Parameters {
		destinations = append(destinations, destination{parameter.In.Group(), parameter.Name, parameter.Schema})
	}
	for _, field := range bodyMedia(op, nil).Schema.Shape().Fields() {
		destinations = append(destinations, destination{inBody, field.Name, field.Schema})
	}
	given := map[destination][]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return usageError("%.60q is not NAME=VALUE", pair)
		}
		s, err := destinationOf(name, destinations, groups)
		if err != nil {
			return err
		}
		given[s] = append(given[s], value)
	}
	for s, values := range given {
		value, err := p.valueFor(s, values)
		if err != nil {
			return err
		}
		groups[s.group][s.name] = value
	}
	return nil
}

// destinationOf finds the parameter, or else the body field, with a name. A prefix such as "body." or "query." picks the group.
func destinationOf(name string, destinations []destination, groups map[spec.Location]fields) (destination, error) {
	prefix, rest, _ := strings.Cut(name, ".")
	var names []string
	for _, s := range destinations {
		if s.name == name || string(s.group) == prefix && s.name == rest {
			return s, nil
		}
		names = append(names, s.name)
	}
	if groups[spec.Location(prefix)] != nil && rest != "" {
		return destination{group: spec.Location(prefix), name: rest}, nil
	}
	return destination{}, usageError("the endpoint has no parameter or body field %q%s\nIf the spec is wrong, write query.%[1]s or body.%[1]s, with --unchecked",
		name, suggest.Hint(name, names))
}

// valueFor leaves most values as strings, which the engine reads as the schema's type.
func (p *program) valueFor(s destination, values []string) (jsontext.Value, error) {
	shape := s.schema.Shape()
	allowed := shape.Allowed()
	// A parameter without a type is sent as it was typed.
	mayBeJSON := s.group == inBody || shape.Types != 0 || len(shape.Unions) > 0
	listed := len(values) > 1 || allowed.Has(jsonschema.Array) && !allowed.Has(jsonschema.String|jsonschema.Object|jsonschema.Integer|jsonschema.Number) &&
		!strings.HasPrefix(values[0], "[")
	items := make([]jsontext.Value, len(values))
	for i, value := range values {
		var err error
		switch {
		case strings.HasPrefix(value, "@") && slices.Contains([]string{shape.Format, shape.Items.Shape().Format}, "binary"):
			items[i], err = p.binary(value)
		case mayBeJSON && !listed && isAllowedNonString(allowed, jsontext.Value(value)):
			items[i] = jsontext.Value(value)
		default:
			items[i], err = json.Marshal(value)
		}
		if err != nil {
			return nil, err
		}
	}
	if listed {
		return json.Marshal(items)
	}
	return items[0], nil
}

// isAllowedNonString reports whether a value is JSON of a type that the schema allows beside a string.
// The engine would keep it a string, and a shell has no other way to say what is meant.
func isAllowedNonString(allowed jsonschema.Types, value jsontext.Value) bool {
	types := map[jsontext.Kind]jsonschema.Types{
		'{': jsonschema.Object, '[': jsonschema.Array, '0': jsonschema.Integer | jsonschema.Number, 't': jsonschema.Boolean, 'f': jsonschema.Boolean,
	}
	return allowed.Has(jsonschema.String) && value.IsValid() && allowed.Has(types[value.Kind()])
}

func (p *program) binary(given string) (jsontext.Value, error) {
	raw, err := p.readValue(given)
	if err != nil {
		return nil, err
	}
	return binaryOf(given, raw)
}

func binaryOf(given string, raw []byte) (jsontext.Value, error) {
	value := binaryValue{Base64: raw}
	if path, ok := strings.CutPrefix(given, "@"); ok {
		value.Filename = filepath.Base(path)
	}
	return json.Marshal(value)
}

// bodyMedia returns the media type that the body will be sent in. It is never nil.
func bodyMedia(op *spec.Operation, header fields) *spec.Media {
	body := op.Detail().Body
	if body == nil {
		return &spec.Media{Type: "application/json"}
	}
	for name, value := range header {
		if strings.EqualFold(name, "Content-Type") {
			return cmp.Or(body.Content.For(strings.Trim(string(value), `"`)), body.Content.Preferred())
		}
	}
	return body.Content.Preferred()
}

// wholeBody reads --body: as JSON where the engine builds the body from a value, else as the bytes to send.
func (p *program) wholeBody(given string, media *spec.Media) (jsontext.Value, error) {
	essence := spec.Essence(media.Type)
	built := spec.IsJSON(essence) || wire.IsForm(essence) ||
		essence == "*/*" && media.Schema.Shape().Types.Has(jsonschema.Object|jsonschema.Array)
	raw, err := p.readValue(given)
	if err != nil {
		return nil, err
	}
	// An object for an XML body is written as XML.
	if !built && (!spec.IsXML(essence) || !tree.IsJSON(raw)) {
		return binaryOf(given, raw)
	}
	value, err := parseStructured("--body", raw)
	if err != nil {
		return nil, exitError{exitUsage, err}
	}
	return value.Raw(), nil
}
