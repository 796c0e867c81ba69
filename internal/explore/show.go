package explore

import (
	"errors"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/notation"
	"github.com/apishelf/apishelf/internal/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

// address holds the arguments that name an endpoint.
type address struct {
	Method string `json:"method" doc:"HTTP method, unless in path"`
	Path   string `json:"path" doc:"Path, \"GET /path\" or operationId"`
}

// detail holds the arguments that say how much of a schema to show.
type detail struct {
	Part         string `json:"part" doc:"A folded part to open, e.g. body.items"`
	ResolveDepth *int   `json:"resolve_depth" min:"0" max:"10" doc:"Levels of nested fields; omit for a small answer"`
}

func (e *explorer) options(d detail, out notation.Output) notation.Options {
	return notation.Options{Output: out, Depth: d.ResolveDepth, Part: d.Part, SchemaTool: e.Prefix + "get_schema"}
}

func (a *api) find(at address) (*spec.Operation, error) {
	endpoint := at.Path
	if first, _, _ := strings.Cut(at.Path, " "); !strings.EqualFold(first, at.Method) {
		endpoint = at.Method + " " + at.Path
	}
	match, err := a.spec.Find(endpoint)
	if err != nil && a.byTool != nil {
		if op := a.byTool(strings.TrimSpace(at.Path)); op != nil {
			return op, nil
		}
	}
	return match.Operation, err
}

// only returns what find yields in exactly one of the specs.
func only[T any](apis []*api, find func(*api) (T, error)) (owner *api, found T, err error) {
	var owners []string
	var misses []error
	for _, a := range apis {
		if value, err := find(a); err != nil {
			misses = append(misses, fmt.Errorf("%s%w", a.label(), err))
		} else {
			owner, found, owners = a, value, append(owners, a.name)
		}
	}
	switch len(owners) {
	case 0:
		err = errors.Join(misses...)
	case 1:
	default:
		err = fmt.Errorf("api: is required, as several have a match: %s", strings.Join(owners, ", "))
	}
	return owner, found, err
}

func (e *explorer) getEndpoint() tool.Tool {
	type input struct {
		scope
		address
		detail
	}
	def := e.define("get_endpoint", "Show an endpoint's parameters, body, responses and security. * marks required fields.")
	def.Require = append([]string{"path"}, def.Require...)
	return reading(e, def, func(in input, apis []*api, out notation.Output) (string, error) {
		a, op, err := only(apis, func(a *api) (*spec.Operation, error) { return a.find(in.address) })
		if err != nil {
			return "", err
		}
		about := notation.Context{API: a.name, Needs: a.finder.Needs(op)}
		if e.showServer {
			about.Server = op.Servers()[0]
		}
		return notation.Endpoint(op, about, e.options(in.detail, out))
	})
}

func (e *explorer) getSchema() tool.Tool {
	type input struct {
		scope
		Name string `json:"name" required:"true" doc:"The schema's name"`
		detail
	}
	def := e.define("get_schema", "Show a named schema, such as a $ref(Name) from $get_endpoint.")
	return reading(e, def, func(in input, apis []*api, out notation.Output) (string, error) {
		_, found, err := only(apis, func(a *api) (spec.Definition, error) { return a.spec.Definition(in.Name) })
		if err != nil {
			return "", err
		}
		return notation.Schema(found.Name, found.Schema, e.options(in.detail, out))
	})
}
