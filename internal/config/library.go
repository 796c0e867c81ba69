package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/git"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/site"
	"github.com/apishelf/apishelf/internal/fetch/source"
)

// DefaultLibrary is the name of a single library that was given none.
const DefaultLibrary = "default"

// A Kind says what a source holds, and so which toolset serves it.
type Kind string

// The kinds of source.
const (
	Docs      Kind = "docs"
	Reference Kind = "api"
	Schema    Kind = "schema"
	Data      Kind = "data"
)

// Needs says which files a source of the kind should have.
func (k Kind) Needs() string {
	return map[Kind]string{
		Docs:      "Markdown, MDX, reStructuredText, AsciiDoc or llms.txt",
		Reference: "TypeDoc JSON, .NET XML documentation or Go source",
		Schema:    "JSON Schema, OpenAPI or Swagger",
		Data:      "JSON, JSONL or NDJSON",
	}[k]
}

// The types of source.
const (
	DiskType = "disk"
	GitType  = "github"
	URLType  = "url"
)

// A Library is a name and some sources.
type Library struct {
	Name        string   `json:"name" required:"true" doc:"the value of the argument library: letters, digits, _, - and ."`
	Description string   `json:"description" doc:"shown in the server's description and by list_libraries"`
	Sources     []Source `json:"sources" required:"true" doc:"where the library's content comes from"`
}

// A Source is a folder, a repository, or a schema or site at a URL.
type Source struct {
	Type            string   `json:"type" required:"true" enum:"disk,github,url" doc:"a folder or file; a git repository on any host; or a schema or an llms.txt at a URL"`
	Origin          string   `json:"origin" required:"true" doc:"the path, the repository's URL (optionally with /tree/BRANCH/FOLDER), or the URL of the schema or llms.txt"`
	Kind            Kind     `json:"kind" required:"true" enum:"docs,api,schema,data" doc:"documentation; API references; JSON Schema, OpenAPI or Swagger; or JSON data"`
	Folder          string   `json:"folder" doc:"a sub-folder of the origin; not for url sources"`
	Name            string   `json:"name" doc:"the schema's name for a url source, and the API's name for a source that is called"`
	RefreshInterval *float64 `json:"refreshInterval" min:"0" doc:"overrides the top-level refreshInterval for this url source"`
	SelfSigned      *bool    `json:"allowSelfSignedCertificate" doc:"accept any certificate when fetching this url source (default: true on loopback)"`
	Call            bool     `json:"call" doc:"also call the operations of this schema source; it then takes an API's settings"`
	Settings        Served   `json:",inline"`

	// Path and Address are Origin resolved, for a disk source and for a repository.
	Path    string
	Address git.Address
}

// NameIn returns the name that a url source of the library has, or would have, as an API.
func (s Source) NameIn(library string) string {
	if name := cmp.Or(s.Name, library); name != DefaultLibrary {
		return name
	}
	return Stem(s.Origin)
}

// URLSources returns the name of each url source.
func (s *Server) URLSources() []string {
	var names []string
	for _, lib := range s.Libraries {
		for _, src := range lib.Sources {
			if src.Type == URLType {
				names = append(names, src.NameIn(lib.Name))
			}
		}
	}
	return names
}

// resolve checks the origin against the source's type. A relative one is in dir.
func (s *Source) resolve(dir string) (err error) {
	switch {
	case s.Type == GitType:
		s.Address, err = git.ParseAddress(s.Origin, dir)
	case s.Type == URLType:
		if _, err := httpclient.ParseWeb(s.Origin); err != nil {
			return errors.New(`want an http or https URL; for a file use the type "disk"`)
		}
	case source.IsURL(s.Origin):
		err = errors.New(`want a path; for a URL use the type "github" or "url"`)
	default:
		s.Path = source.Abs(dir, s.Origin)
	}
	return err
}

// addArguments adds the sources on the command line. They belong to the one library, if there is one.
func (s *Server) addArguments() error {
	own := &s.Sources
	if len(s.Libraries) == 1 && len(s.Sources) == 0 {
		own = &s.Libraries[0].Sources
	}
	for _, given := range []Source{{Kind: Docs, Origin: s.Docs}, {Kind: Reference, Origin: s.Reference}} {
		if given.Origin == "" {
			continue
		}
		if err := given.resolveArgument(); err != nil {
			return err
		}
		*own = append(slices.DeleteFunc(*own, func(src Source) bool { return src.Kind == given.Kind }), given)
	}
	return s.promoteSources()
}

// resolveArgument tells a folder from a repository or a site. Unlike a folder in the
// file, one that is missing is an error: it is most likely mistyped.
func (s *Source) resolveArgument() error {
	info, statErr := os.Stat(source.Abs("", s.Origin))
	s.Type = DiskType
	switch {
	case s.Kind == Docs && source.IsDocumentName(source.Redact(s.Origin)) && (statErr != nil || !info.IsDir()):
		return fmt.Errorf("%s is no folder of documentation; pass a spec with --spec, or a config file with --config", source.Redact(s.Origin))
	case statErr == nil:
	case s.Kind == Docs && source.IsURL(s.Origin) && site.IsIndex(source.Redact(s.Origin)) && !strings.Contains(s.Origin, "/blob/"):
		s.Type = URLType
	case strings.Contains(s.Origin, "://") || strings.HasPrefix(s.Origin, "git@") || strings.HasPrefix(s.Origin, "github.com/"):
		s.Type = GitType
	default:
		return fmt.Errorf("%s: no such folder; give a folder, or the URL of a git repository or an llms.txt", s.Origin)
	}
	if err := s.resolve(""); err != nil {
		return fmt.Errorf("%s: %w", source.Redact(s.Origin), err)
	}
	return nil
}

// promoteSources moves the top-level "sources" into a library of their own.
func (s *Server) promoteSources() error {
	if len(s.Sources) == 0 {
		return nil
	}
	name := DefaultLibrary
	if IsName(s.Name) {
		name = s.Name
	}
	if slices.ContainsFunc(s.Libraries, func(l Library) bool { return l.Name == name }) {
		return fmt.Errorf("the sources outside any library would form a second library called %q; give another --name", name)
	}
	s.Libraries = append(s.Libraries, Library{Name: name, Sources: s.Sources})
	s.Sources = nil
	return nil
}
