package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
)

func (r *fileReader) checkLibraries(list tree.Node, libraries []Library) {
	taken := map[string]tree.Node{}
	for i, n := range slices.Collect(list.Items()) {
		lib := &libraries[i]
		at := n.Get("name")
		switch first, twice := taken[lib.Name]; {
		case lib.Name == "":
		case !IsName(lib.Name):
			r.Fail(at, fmt.Errorf("%q may hold only letters, digits, dots, _ and -", lib.Name))
		case twice:
			r.Fail(at, fmt.Errorf("%q is already the name of the library on line %d; names must be unique", lib.Name, first.Line()))
		}
		taken[lib.Name] = at
		lib.Sources = r.checkSources(n.Get("sources"), lib.Sources)
	}
}

// checkSources returns the sources that are to be served.
func (r *fileReader) checkSources(list tree.Node, sources []Source) []Source {
	var served []Source
	for i, n := range slices.Collect(list.Items()) {
		s := sources[i]
		switch {
		case s.Type == "" || s.Kind == "" || s.Origin == "": // Already reported.
		case s.Type == URLType && s.Kind != Schema && s.Kind != Docs:
			r.warn(n, fmt.Sprintf(`ignored: a url source must be of kind "schema" or "docs", not %q`, s.Kind))
		default:
			r.Fail(n.Get("origin"), s.resolve(r.dir))
			r.checkFields(n, &s)
			r.checkCall(n, s)
			served = append(served, s)
		}
	}
	return served
}

func (r *fileReader) checkFields(n tree.Node, s *Source) {
	r.ignore(n, "a source is always kept current", "watchSpec")
	r.ignore(n, "a source's references stay within it", "refRoot")
	if s.Type == URLType {
		r.ignore(n, "a url source has none", "folder")
		return
	}
	r.ignore(n, "it applies to url sources only", "refreshInterval", "allowSelfSignedCertificate", "specHeader")
	if !s.Call {
		r.ignore(n, `it applies only to url sources and to those with "call": true`, "name")
	}
	s.Folder = strings.Trim(s.Folder, "/")
	if s.Folder != "" && !filepath.IsLocal(s.Folder) {
		r.Fail(n.Get("folder"), fmt.Errorf("%q must lie inside the origin", s.Folder))
	}
}

func (r *fileReader) checkCall(n tree.Node, s Source) {
	if s.Call && s.Kind != Schema {
		r.Fail(n.Get("call"), errors.New(`only a source of kind "schema" can be called`))
	}
	for _, setting := range Of[Served]() {
		if !s.Call && (setting.Use != ForLoading || s.Kind != Schema) {
			r.ignore(n, `it applies only to a schema source with "call": true`, setting.Name)
		}
	}
}

func (r *fileReader) ignore(n tree.Node, why string, keys ...string) {
	for _, key := range keys {
		if at := n.Get(key); at.Exists() {
			r.warn(at, "ignored, as "+why)
		}
	}
}
