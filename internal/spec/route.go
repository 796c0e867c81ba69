package spec

import (
	"slices"
	"strings"
)

// A Route is an operation's path key taken apart. A #fragment, which only tells keys apart, is dropped.
type Route struct {
	// Path starts with a slash.
	Path Template
	// Query is a literal ?query in the key, without the question mark. It may hold parameters too.
	Query Template
}

// A Template is text with {parameters} in it.
type Template []Part

// A Part is either literal text, as written, or the name of a parameter.
type Part struct {
	Literal, Parameter string
	// greedy marks {+name} and {name+}.
	greedy bool
}

// Route returns the operation's path key taken apart.
func (o *Operation) Route() Route {
	path, query := o.splitKey()
	return Route{parseTemplate(path), parseTemplate(query)}
}

func (o *Operation) splitKey() (path, query string) {
	key, _, _ := strings.Cut(o.Path, "#")
	// RFC 6570's {?a,b} only repeats the query parameters.
	key, _, _ = strings.Cut(key, "{?")
	path, query, _ = strings.Cut(key, "?")
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return path, query
}

func parseTemplate(text string) Template {
	var parts Template
	for text != "" {
		literal, rest, opened := strings.Cut(text, "{")
		written, rest, closed := strings.Cut(rest, "}")
		name := strings.Trim(written, "+*")
		if !opened || !closed || name == "" {
			return append(parts, Part{Literal: text})
		}
		if literal != "" {
			parts = append(parts, Part{Literal: literal})
		}
		parts, text = append(parts, Part{Parameter: name, greedy: name != written}), rest
	}
	return parts
}

// matchRoute makes the path parameters agree with the route: each name in it is one required
// parameter, and one that is not in it cannot be required.
func (r reader) matchRoute() {
	route := r.Route()
	used := slices.DeleteFunc(slices.Concat(route.Path, route.Query), func(part Part) bool { return part.Parameter == "" })
	for i, p := range r.Parameters {
		if p.In != InPath {
			continue
		}
		fitted := *p
		at := slices.IndexFunc(used, func(part Part) bool { return part.Parameter == strings.Trim(p.Name, "+*") })
		if fitted.Required = at >= 0; fitted.Required {
			fitted.Name, fitted.SpansSegments = used[at].Parameter, p.SpansSegments || used[at].greedy
		} else {
			r.warn(codePathParameter, p.node, "path parameter %q is not in the path", p.Name)
		}
		r.Parameters[i] = &fitted
	}
	for _, part := range used {
		// A name in the literal query may be declared as a query parameter.
		if !slices.ContainsFunc(r.Parameters, func(p *Parameter) bool {
			return p.Name == part.Parameter && (p.In == InPath || p.In == InQuery && !slices.Contains(route.Path, part))
		}) {
			r.warn(codePathParameter, r.node, "{%s} is not declared as a parameter; any value is taken", part.Parameter)
			r.Parameters = append(r.Parameters, &Parameter{
				Name: part.Parameter, In: InPath, Required: true, Serialization: Serialization{Style: Simple}, SpansSegments: part.greedy,
			})
		}
	}
}
