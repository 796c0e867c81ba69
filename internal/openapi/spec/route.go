package spec

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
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

// String returns the template with each parameter as {name}.
func (t Template) String() string {
	var text strings.Builder
	for _, part := range t {
		text.WriteString(cmp.Or(part.Literal, "{"+part.Parameter+"}"))
	}
	return text.String()
}

// A Part is either literal text, as written, or the name of a parameter.
type Part struct {
	Literal, Parameter string
	// Quoted marks '{name}', a string literal in which a quote is written twice.
	Quoted bool
	// Form is the "shelves/*" of {name=shelves/*}: * stands for a segment, and ** for several.
	Form string
	// greedy marks a parameter that spans segments, such as {+name} or {name:.*}.
	greedy bool
}

// Fits reports whether a value has the part's form, if there is one.
func (p Part) Fits(value string) bool {
	return p.Form == "" || regexp.MustCompile("^"+p.formPattern()+"$").MatchString(value)
}

func (p Part) formPattern() string {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(p.Form, "\uFFFD"))
	return strings.NewReplacer(`\*\*`, ".+", `\*`, "[^/]+").Replace(quoted)
}

// Route returns the operation's path key taken apart.
func (o *Operation) Route() Route {
	path, query := o.splitKey()
	return Route{slices.Collect(o.parts(path)), slices.Collect(o.parts(query))}
}

// colonName matches the ":id" of /hooks/:id with the character before it.
var colonName = regexp.MustCompile(`[/.-]:\w+`)

func (o *Operation) splitKey() (path, query string) {
	key, fragment := cutOutsideBraces(o.Path, "#")
	if o.continuesPath(fragment) {
		key += "%23" + strings.ReplaceAll(fragment, "#", "%23")
	}
	// RFC 6570's {?a,b} only repeats the query parameters.
	key, _ = cutOutsideBraces(key, "{?")
	path, query = cutOutsideBraces(key, "?")
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	if !strings.Contains(path, "/:") {
		return path, query
	}
	// Only a declared name is a parameter, since paths such as /language/:analyze are meant as written.
	return colonName.ReplaceAllStringFunc(path, func(found string) string {
		if name := found[len("/:"):]; o.declaresInPath(name) {
			return found[:1] + "{" + name + "}"
		}
		return found
	}), query
}

// continuesPath reports whether what follows a # is more of the path, as in /send/#env/partners/{id}. To drop that
// would send the call to another endpoint.
func (o *Operation) continuesPath(fragment string) bool {
	if !strings.Contains(fragment, "/{") {
		return false
	}
	for part := range o.parts(fragment) {
		if part.Parameter != "" && o.declaresInPath(part.Parameter) {
			return true
		}
	}
	return false
}

// declaresInPath looks at the parameters as written, since decoding them needs the route.
func (o *Operation) declaresInPath(name string) bool {
	for _, list := range []tree.Node{o.item().parameters, o.Node().Get("parameters")} {
		for written := range o.src.resolve(list).Items() {
			p := o.src.resolve(written)
			if p.Get("name").Text() == name && strings.EqualFold(p.Get("in").Text(), string(InPath)) {
				return true
			}
		}
	}
	return false
}

func cutOutsideBraces(text, separator string) (before, after string) {
	if !strings.Contains(text, separator) {
		return text, ""
	}
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], separator) {
			return text[:i], text[i+len(separator):]
		}
		if text[i] == '{' {
			i += closingBrace(text[i:])
		}
	}
	return text, ""
}

// closingBrace returns where the brace that text starts with is closed, or 0. Braces nest, as in {year:[0-9]{4}}.
func closingBrace(text string) int {
	const longestPlaceholder = 1000
	depth := 0
	for i := range min(len(text), longestPlaceholder) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return 0
}

// parts yields the literals and parameters of a template.
func (o *Operation) parts(text string) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for text != "" {
			start := max(strings.IndexByte(text, '{'), 0)
			end := start + closingBrace(text[start:])
			var part Part
			if end > start {
				part = o.placeholder(text[start+1 : end])
			}
			if part.Parameter == "" {
				yield(Part{Literal: text})
				return
			}
			literal := text[:start]
			text = text[end+1:]
			part.Quoted = strings.HasSuffix(literal, "'") && strings.HasPrefix(text, "'")
			if literal != "" && !yield(Part{Literal: literal}) || !yield(part) {
				return
			}
		}
	}
}

// placeholder reads what stands between braces. Generators copy their framework's syntax there, as in
// {name=shelves/*}, {id:int}, {rest:.*} and {*rest}.
func (o *Operation) placeholder(written string) Part {
	at := strings.IndexAny(written, ":=")
	if at < 0 {
		name := strings.Trim(strings.TrimSuffix(written, "..."), "+*")
		return Part{Parameter: strings.TrimSuffix(name, "?"), greedy: name != written}
	}
	part := o.placeholder(strings.TrimSpace(written[:at]))
	if o.declaresInPath(written) {
		part.Parameter = strings.Trim(written, "+*")
	}
	constraint := strings.TrimSpace(written[at+1:])
	if written[at] == '=' && strings.Contains(constraint, "*") {
		part.Form = constraint
		part.greedy = constraint != "*"
	} else if slices.Contains([]string{".*", ".+", "path"}, constraint) || requiresSlash(constraint) {
		part.greedy = true
	}
	return part
}

// matchRoute makes the path parameters agree with the route. Each {name} in the route gets a required
// parameter, and a declared path parameter that is not in the route becomes optional.
func (r reader) matchRoute() {
	route := r.Route()
	used := slices.DeleteFunc(slices.Concat(route.Path, route.Query), func(part Part) bool { return part.Parameter == "" })
	for i, p := range r.Parameters {
		if p.In != InPath {
			continue
		}
		adjusted := *p
		at := slices.IndexFunc(used, func(part Part) bool { return part.Parameter == strings.Trim(p.Name, "+*") })
		adjusted.Required = at >= 0
		if adjusted.Required {
			adjusted.Name = used[at].Parameter
			adjusted.SpansSegments = p.SpansSegments || used[at].greedy
		} else {
			r.warn(codePathParameter, p.node, "path parameter %q is not in the path", p.Name)
		}
		r.Parameters[i] = &adjusted
	}
	for _, part := range used {
		// A name in the literal query may be declared as a query parameter.
		if !slices.ContainsFunc(r.Parameters, func(p *Parameter) bool {
			return p.Name == part.Parameter && (p.In == InPath || p.In == InQuery && !slices.Contains(route.Path, part))
		}) {
			r.warn(codePathParameter, r.Node(), "{%s} is not declared as a parameter; any value is taken", part.Parameter)
			r.Parameters = append(r.Parameters, &Parameter{
				Name: part.Parameter, In: InPath, Required: true, Serialization: Serialization{Style: Simple}, SpansSegments: part.greedy,
			})
		}
	}
}
