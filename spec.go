package apishelf

import (
	"context"
	"io/fs"
	"net/http"
	"slices"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A Spec is a Swagger 2.0 or OpenAPI 3 document with the files that it refers to. It is immutable and
// safe for concurrent use.
type Spec struct{ model *spec.Spec }

// LoadOptions say how a spec is fetched and what it may refer to. By default a file may refer to others
// in its git work tree (else its folder), and a URL to its own origin.
type LoadOptions struct {
	// Header is sent to the spec's own origin, and to no other.
	Header http.Header
	// RefRoot is one more folder that a file may refer into.
	RefRoot string
	// RefHosts are further hosts that the spec may refer to, such as "*.example.com".
	RefHosts []string
}

// Load reads a spec, as JSON or YAML, from a path or an http or https URL, which may also be that of
// the spec's documentation page or of the API. The options may be nil.
func Load(ctx context.Context, location string, opts *LoadOptions) (*Spec, error) {
	if opts == nil {
		opts = &LoadOptions{}
	}
	hosts, err := httpclient.ParseHosts(opts.RefHosts)
	if err != nil {
		return nil, err
	}
	loaded, err := source.New(source.Options{}, spec.Parse).Load(ctx, source.Request{
		Location:   location,
		Configured: true,
		Recognizes: spec.Is,
		Access:     source.Access{Header: opts.Header, RefRoot: opts.RefRoot, RefHosts: hosts},
	})
	if err != nil {
		return nil, err
	}
	return &Spec{loaded.Value}, nil
}

// Parse reads a spec that refers to no other file. The name stands for that of its file.
func Parse(name string, data []byte) (*Spec, error) {
	return parsed(source.FromBytes(name, data))
}

// LoadFS reads the spec called name, which may refer to other files in fsys and to nothing else.
func LoadFS(ctx context.Context, fsys fs.FS, name string) (*Spec, error) {
	return parsed(source.FromFS(ctx, fsys, name))
}

func parsed(bundle *tree.Bundle, err error) (*Spec, error) {
	if err != nil {
		return nil, err
	}
	model, err := spec.Parse(bundle)
	if err != nil {
		return nil, err
	}
	return &Spec{model}, nil
}

// At returns the spec as if it had been fetched from url, against which its relative servers resolve.
func (s *Spec) At(url string) (*Spec, error) {
	model, err := spec.ParseAt(s.model.Bundle, url)
	if err != nil {
		return nil, err
	}
	return &Spec{model}, nil
}

// Title returns the API's title, which may be empty.
func (s *Spec) Title() string { return s.model.Title }

// Version returns the API's own version, which may be empty.
func (s *Spec) Version() string { return s.model.Version }

// An Operation is one method on one path.
type Operation struct {
	// ID is the operationId, which may be missing or shared with another operation.
	ID           string
	Method, Path string
	Summary      string
	Tags         []string
	Deprecated   bool
}

// Operations returns every operation in the order written, even those that no tool is made for.
func (s *Spec) Operations() []Operation { return operationsOf(s.model) }

func operationsOf(model *spec.Spec) []Operation {
	operations := make([]Operation, len(model.Operations()))
	for i, o := range model.Operations() {
		operations[i] = operationOf(o)
	}
	return operations
}

func operationOf(o *spec.Operation) Operation {
	return Operation{ID: o.ID, Method: o.Method, Path: o.Path, Summary: o.Summary, Tags: slices.Clone(o.Tags), Deprecated: o.Deprecated}
}

// A Diagnostic is a mistake in a spec.
type Diagnostic struct {
	// Severity is "error" if a part of the spec is lost, "warning" if the mistake is worked round,
	// and "note" if it changes nothing.
	Severity string
	// Code names the kind of mistake, and is the same from one version to the next.
	Code    string
	Message string
	// Place is "file:line", and Pointer the JSON pointer within that file.
	Place, Pointer string
}

// Diagnostics checks the whole spec and returns its mistakes, the gravest first. A mistake disables
// at most the operations that it is in.
func (s *Spec) Diagnostics() []Diagnostic {
	var diagnostics []Diagnostic
	for _, d := range s.model.Lint() {
		diagnostics = append(diagnostics, Diagnostic{string(d.Severity), d.Code, d.Message, d.At.Place(), d.At.Pointer()})
	}
	return diagnostics
}
