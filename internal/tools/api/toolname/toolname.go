// Package toolname gives operations tool names that every MCP client accepts.
//
// A name depends on its operation alone, unless two operations want the same one. Even then the
// suffix comes from the method and path, not from a count, so it does not move when others are added.
package toolname

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

const (
	maxLength = 64
	// maxPrefix leaves room for the name of any built-in tool, and for something of an operation's.
	maxPrefix = 32
	// builtinRoom is what the longest name of a built-in tool needs after the prefix.
	builtinRoom = 15
)

// A Style says how names are made. The zero value uses each operationId as it is, where that is legal.
type Style struct {
	// Template may hold {operationId}, {method}, {path}, {tag} and {service}.
	Template string
	// Separator joins the parts of a name and replaces what is illegal in it; "_" by default.
	Separator string
	// Prefix goes before the name of every tool, the built-in ones too.
	Prefix string
	// lowerLimit is set by [Style.Within].
	lowerLimit int
}

// Within returns the style for a client that takes names of at most limit characters, or 64 for 0.
func (s Style) Within(limit int, spelling config.Spelling) (Style, error) {
	if limit < maxLength {
		s.lowerLimit = limit
	}
	if needed := len(s.Builtin("")) + builtinRoom; s.limit() < needed {
		problem := fmt.Errorf("the prefix %q leaves too little room in %d; allow %d, or use a shorter prefix", s.Prefix, limit, needed)
		return s, &config.Error{Setting: spelling.Of("max-tool-name-length"), Err: problem}
	}
	return s, nil
}

// A Service is a named list of operations.
type Service struct {
	Name       string
	Operations []*spec.Operation
}

// Check reports a setting that cannot give legal names.
func (s Style) Check(spelling config.Spelling) error {
	if len(s.Separator) > 3 || !isLegal(s.Separator) {
		problem := fmt.Errorf("%q: clients accept only letters, digits, _ and - in a name; use up to 3 of those", s.Separator)
		return &config.Error{Setting: spelling.Of("tool-name-separator"), Err: problem}
	}
	if len(s.Prefix) > maxPrefix || !isLegal(s.Prefix) {
		return &config.Error{Setting: "tool prefix", Err: fmt.Errorf("%q: use up to %d letters, digits, _ and -", s.Prefix, maxPrefix)}
	}
	var unknown error
	s.expand(func(placeholder string) string {
		if known := "{operationId} {method} {path} {tag} {service}"; !strings.Contains(known, placeholder) {
			problem := fmt.Errorf("no placeholder %s%s", placeholder, suggest.Hint(placeholder, strings.Fields(known)))
			unknown = &config.Error{Setting: spelling.Of("tool-name-template"), Err: problem}
		}
		return ""
	})
	return unknown
}

// Builtin returns the name under which one of the fixed tools, such as query_result, is served.
func (s Style) Builtin(name string) string {
	if s.Prefix == "" {
		return name
	}
	return startLegally(s.join(s.Prefix, name))
}

// Assign names every operation, avoiding the reserved names. With several services a name starts with
// its service's, unless the template places that itself.
func (s Style) Assign(services []Service, reserved ...string) map[*spec.Operation]string {
	type claim struct {
		operation *spec.Operation
		name      string
	}
	// An operationId that is already a legal name wins a conflict with a derived name.
	var verbatim, derived []claim
	for _, service := range services {
		for _, o := range service.Operations {
			c := claim{o, s.preferredName(o, service.Name, len(services) > 1)}
			if o.ID != "" && isLegal(o.ID) {
				verbatim = append(verbatim, c)
			} else {
				derived = append(derived, c)
			}
		}
	}
	names := make(map[*spec.Operation]string, len(verbatim)+len(derived))
	taken := make(map[string]bool, len(verbatim)+len(derived))
	for _, name := range reserved {
		taken[name] = true
	}
	var needSuffix []claim
	for _, c := range append(verbatim, derived...) {
		if len(c.name) > s.limit() || taken[c.name] {
			needSuffix = append(needSuffix, c)
		} else {
			names[c.operation] = c.name
			taken[c.name] = true
		}
	}
	for _, c := range needSuffix {
		name := s.numbered(c.name, c.operation, 0)
		for attempt := 1; taken[name]; attempt++ {
			name = s.numbered(c.name, c.operation, attempt)
		}
		names[c.operation] = name
		taken[name] = true
	}
	return names
}

// preferredName returns the name that an operation would have if it were alone and any length would do.
func (s Style) preferredName(o *spec.Operation, service string, several bool) string {
	name := s.expand(func(placeholder string) string {
		switch {
		case placeholder == "{operationId}" && isReadable(o.ID):
			return o.ID
		case placeholder == "{operationId}":
			return s.route(o)
		case placeholder == "{method}":
			return strings.ToLower(o.Method)
		case placeholder == "{path}":
			return s.legalise(o.Path)
		case placeholder == "{service}":
			return service
		case len(o.Tags) > 0:
			return o.Tags[0]
		default:
			return "default"
		}
	})
	name = s.legalise(name)
	if name == "" {
		name = s.route(o)
	}
	if several && !strings.Contains(s.Template, "{service}") {
		name = s.join(s.legalise(service), name)
	}
	return startLegally(s.Builtin(name))
}

func (s Style) route(o *spec.Operation) string {
	return s.legalise(strings.ToLower(o.Method) + " " + o.Path)
}

// expand returns the template with each placeholder, braces included, replaced by its value.
func (s Style) expand(value func(placeholder string) string) string {
	var name string
	for rest := cmp.Or(s.Template, "{operationId}"); ; {
		start := strings.IndexByte(rest, '{')
		length := strings.IndexByte(rest[max(start, 0):], '}') + 1
		if start < 0 || length == 0 {
			return name + rest
		}
		name += rest[:start] + value(rest[start:start+length])
		rest = rest[start+length:]
	}
}

// numbered returns name, shortened if need be, with a number that stands for the operation.
func (s Style) numbered(name string, o *spec.Operation, attempt int) string {
	hash := fnv.New32a()
	hash.Write([]byte(o.String()))
	suffix := fmt.Sprintf("%s%05d", s.separator(), int(hash.Sum32()%100_000)+attempt)
	return s.shorten(name, s.limit()-len(suffix)) + suffix
}

func (s Style) limit() int { return cmp.Or(s.lowerLimit, maxLength) }

func (s Style) separator() string { return cmp.Or(s.Separator, "_") }

func (s Style) join(head, tail string) string {
	if head == "" || isSeparator(head[len(head)-1]) {
		return head + tail
	}
	return head + s.separator() + tail
}
