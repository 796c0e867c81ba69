package spec

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// matchURL matches a path or URL as given, then below each server, then with its final slash changed.
func (s *Spec) matchURL(method, target string) []Match {
	target, _, _ = strings.Cut(target, "#")
	address, rawQuery, _ := strings.Cut(target, "?")
	path := pathOf(address)
	paths := []string{path}
	for _, server := range s.Servers() {
		if below, ok := strings.CutPrefix(path, pathOf(server)+"/"); ok && strings.Contains(address, "://") {
			paths = slices.Insert(paths, 0, "/"+below)
		} else if ok {
			paths = append(paths, "/"+below)
		}
	}
	for _, path := range paths {
		other, had := strings.CutSuffix(path, "/")
		if !had {
			other += "/"
		}
		for _, spelling := range []string{path, other} {
			if matches := s.match(method, spelling, parseQuery(rawQuery)); len(matches) > 0 {
				return matches
			}
		}
	}
	return nil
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
	for _, o := range src.routes().candidates(path) {
		if !o.takes(method) || !o.mayMatch(path) {
			continue
		}
		m, specificity := o.match(path, query)
		switch order := slices.Compare(specificity, highest); {
		case specificity == nil:
		case order > 0:
			best, highest = []Match{m}, specificity
		case order == 0:
			best = append(best, m)
		}
	}
	return best
}

// mayMatch cheaply rules out most operations: the key's literal parts must occur in the path, in order.
func (o *Operation) mayMatch(path string) bool {
	key, _ := o.splitKey()
	for key != "" {
		literal, rest, _ := strings.Cut(key, "{")
		_, after, found := strings.Cut(path, literal)
		if !found {
			return false
		}
		_, key, _ = strings.Cut(rest, "}")
		path = after
	}
	return true
}

// match returns no specificity when the path is not the operation's. Otherwise it says, segment by
// segment, how much is literal, and then how much of the key's own query was given.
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
			m.Path[part.Parameter] = decode(value, url.PathUnescape)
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
		case slices.ContainsFunc(o.Detail().Parameters, func(p *Parameter) bool { return p.Name == part.Parameter && p.SpansSegments }):
			pattern.WriteString("(.+)")
		default:
			pattern.WriteString("([^/]+)")
		}
	}
	o.compiled.Store(regexp.MustCompile("^" + pattern.String() + "$"))
	return o.compiled.Load()
}

// takeQuery fills in m.Query, and scores it against the pairs in the key's own query or fragment:
// up for each that is given, down for each that is not.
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
			if score++; parseQuery(fixed).Has(name) && value == query.Get(name) {
				delete(m.Query, name)
			}
		default:
			score--
		}
	}
	return score
}
