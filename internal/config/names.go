package config

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// Stem returns the name of the file at a path or URL without its extension, or else the URL's host.
func Stem(location string) string {
	base := filepath.Base(location)
	if u, err := url.Parse(location); err == nil && source.IsURL(location) {
		base = cmp.Or(strings.Trim(path.Base(u.Path), "/."), u.Hostname())
	}
	return source.TrimExtension(base)
}

// Names hands out the names of APIs, each once. Two count as the same if they would read the same
// credential variables.
type Names []string

// Claim takes a name that the user has chosen.
func (n *Names) Claim(name string) error {
	if !IsName(name) || !strings.ContainsFunc(name, prose.IsAlphanumeric) {
		return fmt.Errorf("a spec cannot be called %q; use letters and digits, with . _ or - between them", name)
	}
	if n.has(name) {
		return fmt.Errorf("two specs are called %q, or differ only in case or punctuation; give each a name of its own", name)
	}
	*n = append(*n, name)
	return nil
}

// Take makes a name of the first of the choices that is free, or else of the first and a number.
func (n *Names) Take(choices ...string) string {
	var legal []string
	for _, choice := range choices {
		if !IsName(choice) {
			choice = strings.Trim(strings.Join(strings.FieldsFunc(choice, isNotInName), "-"), "._-")
		}
		legal = append(legal, cmp.Or(choice, "api"))
	}
	name := prose.FirstFree(n.has, legal...)
	*n = append(*n, name)
	return name
}

func (n *Names) has(name string) bool {
	words := func(name string) []string { return prose.Alphanumerics(strings.ToUpper(name)) }
	return slices.ContainsFunc(*n, func(other string) bool { return slices.Equal(words(name), words(other)) })
}

// IsName reports whether text can name an API or a library, and so be the host of a resource's URI.
func IsName(text string) bool { return text != "" && !strings.ContainsFunc(text, isNotInName) }

func isNotInName(r rune) bool {
	return !prose.IsAlphanumeric(r) && r != '.' && r != '_' && r != '-'
}

// NameAPIs returns the APIs of the config file and of --spec, each with a unique name. It also picks a name
// from each list of candidates in others, which are for library sources. Names that the user chose are
// taken first, then those for others, and last those made from a spec's file name.
func (s *Server) NameAPIs(others [][]string) (apis []NamedAPI, otherNames []string, err error) {
	apis = slices.Clone(s.APIs)
	for _, value := range s.Specs {
		var given NamedAPI
		given.Name, given.Spec = CutPathName(value)
		if at := slices.IndexFunc(s.APIs, func(a NamedAPI) bool { return a.Name == given.Name }); at >= 0 {
			apis[at].Spec = given.Spec
		} else {
			apis = append(apis, given)
		}
	}
	var names Names
	for _, a := range apis {
		if a.Name != "" {
			err = cmp.Or(err, names.Claim(a.Name))
		}
	}
	for _, choices := range others {
		otherNames = append(otherNames, names.Take(choices...))
	}
	for i, a := range apis {
		if a.Name == "" {
			apis[i].Name = names.Take(strings.Trim(Stem(a.Spec), "._-"))
		}
	}
	return apis, otherNames, err
}
