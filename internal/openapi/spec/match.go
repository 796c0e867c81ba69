package spec

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// matchURL matches a path or URL as given, and then below each server.
func (s *Spec) matchURL(method, target string) []Match {
	target, _, _ = strings.Cut(target, "#")
	address, rawQuery, _ := strings.Cut(target, "?")
	path := pathOf(address)
	paths := []string{path}
	for _, server := range s.Servers() {
		below, ok := strings.CutPrefix(path, pathOf(server)+"/")
		if ok && strings.Contains(address, "://") {
			paths = slices.Insert(paths, 0, "/"+below)
		} else if ok {
			paths = append(paths, "/"+below)
		}
	}
	query := parseQuery(rawQuery)
	for _, match := range []func(string, string, url.Values) []Match{s.matchAnySlash, s.matchFilePath} {
		for _, path := range paths {
			if matches := match(method, path, query); len(matches) > 0 {
				return matches
			}
		}
	}
	return nil
}

// matchAnySlash matches a path as given, or else with its final slash added or dropped.
func (s *Spec) matchAnySlash(method, path string, query url.Values) []Match {
	if matches := s.match(method, path, query); len(matches) > 0 {
		return matches
	}
	bare, hasSlash := strings.CutSuffix(path, "/")
	if !hasSlash {
		return s.match(method, path+"/", query)
	}
	return slices.DeleteFunc(s.match(method, bare, query), func(m Match) bool { return s.mayHaveEmptyLastSegment(m.Operation, path) })
}

// mayHaveEmptyLastSegment reports whether a write's path may end in a slash because a name was left empty.
// "DELETE /apps/" must not become "DELETE /apps", which deletes them all.
func (s *Spec) mayHaveEmptyLastSegment(o *Operation, path string) bool {
	if o.Safe() {
		return false
	}
	if o.Method == http.MethodDelete || strings.HasSuffix(path, "//") {
		return true
	}
	const name = "\x00" // No path has it as a literal.
	return len(s.match(o.Method, path+name, nil))+len(s.match(o.Method, path+name+"/", nil))+len(s.matchFilePath(o.Method, path+name, nil)) > 0
}

// matchFilePath matches a path whose last segments are together the value of a parameter such as {filepath}.
func (s *Spec) matchFilePath(method, path string, query url.Values) []Match {
	const deepestStart = 32
	if len(s.match("", path, query)) > 0 {
		return nil
	}
	segments := strings.Split(path, "/")
	for start := min(len(segments)-2, deepestStart); start > 0; start-- {
		value := segments[start:]
		joined := strings.Join(segments[:start], "/") + "/" + strings.Join(value, "%2F")
		matches := slices.DeleteFunc(s.match(method, joined, query), func(m Match) bool {
			return m.Operation.fileParameter() == "" || s.continuesWith(m.Operation, value)
		})
		for i := range matches {
			matches[i].WithSlashes = matches[i].Operation.fileParameter()
		}
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// fileParameter returns the parameter that ends the path, if its name or description says that it may hold slashes.
func (o *Operation) fileParameter() string {
	route := o.Route().Path
	name := route[len(route)-1].Parameter
	for _, p := range o.Detail().Parameters {
		if p.In != InPath || p.Name != name || !p.Schema.Shape().Allowed().Has(jsonschema.String) {
			continue
		}
		words := rank.Words(name)
		named := len(words) > 0 && slices.Contains(strings.Fields("filepath filename file key ref branch folder dir directory"), words[len(words)-1])
		if named || slices.Contains(words, "path") || slices.Contains(rank.Words(prose.Sentence(p.Description, 200)), "path") {
			return name
		}
	}
	return ""
}

// continuesWith reports whether the spec has a longer path that adds one of the segments to o's path. If it
// has /files/{path}/history, then /files/a/b/history is not taken as the file "a/b/history".
func (s *Spec) continuesWith(o *Operation, segments []string) bool {
	return slices.ContainsFunc(s.list.all(), func(other *Operation) bool {
		rest, longer := strings.CutPrefix(other.Path, o.Path+"/")
		next, _, _ := strings.Cut(rest, "/")
		return longer && slices.Contains(segments[1:], next)
	})
}

// pathOf drops the scheme and host of a URL, and gives a bare path its first slash.
func pathOf(address string) string {
	if scheme, rest, ok := strings.Cut(address, "://"); ok && !strings.Contains(scheme, "/") {
		_, address, _ = strings.Cut(rest, "/")
	}
	if address == "" || address[0] == '/' {
		return address
	}
	return "/" + address
}

// parseQuery is lenient, as typed queries need: a semicolon or a lone percent sign is just text.
func parseQuery(query string) url.Values {
	values := url.Values{}
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			values.Add(decode(name, url.QueryUnescape), decode(value, url.QueryUnescape))
		}
	}
	return values
}

func decode(text string, unescape func(string) (string, error)) string {
	if decoded, err := unescape(text); err == nil {
		return decoded
	}
	return text
}

// Reaches returns the operations, filtered out or not, that most specifically describe a request to
// an escaped path below the base URL. There are several when only a query or a fragment tells them apart.
func (s *Spec) Reaches(method, path string, query url.Values) []*Operation {
	var operations []*Operation
	for _, m := range s.match(method, path, query) {
		operations = append(operations, m.Operation)
	}
	return operations
}

// match returns the matches with the highest specificity.
func (src *source) match(method, path string, query url.Values) []Match {
	var best []Match
	var highest []int
	for _, o := range src.candidates(path) {
		if !o.hasMethod(method) || !o.mayMatch(path) {
			continue
		}
		m, specificity := o.match(path, query)
		switch order := slices.Compare(specificity, highest); {
		case specificity == nil:
		case order > 0:
			best = []Match{m}
			highest = specificity
		case order == 0:
			best = append(best, m)
		}
	}
	return best
}

// mayMatch cheaply rules out most operations: the key's literal parts must occur in the path, in order.
func (o *Operation) mayMatch(path string) bool {
	key, _ := o.splitKey()
	for part := range o.parts(key) {
		_, after, found := strings.Cut(path, part.Literal)
		if !found {
			return false
		}
		path = after
	}
	return true
}

// match returns a nil specificity when the path is not the operation's. Otherwise the specificity holds the
// number of literal bytes in each segment, followed by the score of takeQuery.
func (o *Operation) match(path string, query url.Values) (Match, []int) {
	route := o.Route()
	groups := o.pattern(route.Path).FindStringSubmatch(path)
	if groups == nil {
		return Match{}, nil
	}
	m := Match{Operation: o, Path: map[string]string{}, Query: url.Values{}}
	var literal []bool // for each byte of the path
	for i, part := range route.Path {
		value := groups[i+1]
		literal = append(literal, slices.Repeat([]bool{part.Parameter == ""}, len(value))...)
		if part.Parameter != "" && !isPlaceholder(value, part.Parameter) {
			value = decode(value, url.PathUnescape)
			if part.Quoted {
				value = strings.ReplaceAll(value, "''", "'")
			}
			m.Path[part.Parameter] = value
		}
	}
	specificity := []int{0}
	for i, isLiteral := range literal {
		if path[i] == '/' {
			specificity = append(specificity, 0)
		}
		if isLiteral {
			specificity[len(specificity)-1]++
		}
	}
	return m, append(specificity, m.takeQuery(query))
}

func isPlaceholder(value, name string) bool {
	return strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") || value == ":"+name
}

// pattern has one group for each part.
func (o *Operation) pattern(path Template) *regexp.Regexp {
	if known := o.compiled.Load(); known != nil {
		return known
	}
	var pattern strings.Builder
	for _, part := range path {
		switch {
		case part.Parameter == "":
			pattern.WriteString("(" + regexp.QuoteMeta(strings.ToValidUTF8(part.Literal, "\uFFFD")) + ")")
		case part.Form != "":
			pattern.WriteString("(" + part.formPattern() + `|\{[^/]*\})`)
		case slices.ContainsFunc(o.Detail().Parameters, func(p *Parameter) bool { return p.Name == part.Parameter && p.SpansSegments }):
			pattern.WriteString("(.+)")
		default:
			pattern.WriteString("([^/]+)")
		}
	}
	o.compiled.Store(regexp.MustCompile("^" + pattern.String() + "$"))
	return o.compiled.Load()
}

// takeQuery fills in m.Query and scores it against the pairs in the path key's own query or fragment, as in
// "/#Action=Run": plus one for each pair that is given, minus one for each that is not.
func (m Match) takeQuery(query url.Values) int {
	maps.Copy(m.Query, query)
	key, fragment, _ := strings.Cut(m.Operation.Path, "#")
	_, fixed, _ := strings.Cut(key, "?")
	score := 0
	for name, values := range parseQuery(fixed + "&" + fragment) {
		switch value := values[0]; {
		case !query.Has(name):
			score--
		case isPlaceholder(value, ""):
			score++
		case value == "" || value == query.Get(name):
			score++
			if parseQuery(fixed).Has(name) && value == query.Get(name) {
				delete(m.Query, name)
			}
		default:
			score--
		}
	}
	return score
}
