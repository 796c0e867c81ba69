package library

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/source"
	"github.com/apishelf/apishelf/internal/source/git"
)

// A Kind says what a source holds, and so which toolset serves it.
type Kind string

// The kinds of source.
const (
	Docs   Kind = "docs"
	API    Kind = "api"
	Schema Kind = "schema"
	Data   Kind = "data"
)

// The types of source.
const (
	diskType = "disk"
	gitType  = "github"
	urlType  = "url"
)

// Config is a config file with the command line's overrides applied. The fields
// with a json tag are those of the file; docs/config.schema.json describes them.
type Config struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// CacheDir is an absolute path, or empty for the default.
	CacheDir string `json:"cacheDir"`
	// UpdateInterval is in minutes, and RefreshInterval in seconds.
	UpdateInterval  *float64 `json:"updateInterval"`
	RefreshInterval *float64 `json:"refreshInterval"`
	// Port is 0 unless the file asks for HTTP.
	Port      int             `json:"port"`
	Libraries []libraryConfig `json:"libraries"`
	// Sources is the single-library shape, which Load moves to Libraries.
	Sources []sourceConfig `json:"sources"`

	// Warnings name the settings that have no effect.
	Warnings []string
}

type libraryConfig struct {
	Name        string         `json:"name" required:"true"`
	Description string         `json:"description"`
	Sources     []sourceConfig `json:"sources" required:"true"`
}

type sourceConfig struct {
	Type            string   `json:"type" required:"true" enum:"disk,github,url"`
	Origin          string   `json:"origin" required:"true"`
	Kind            Kind     `json:"kind" required:"true" enum:"docs,api,schema,data"`
	Folder          string   `json:"folder"`
	Name            string   `json:"name"`
	RefreshInterval *float64 `json:"refreshInterval"`
	SelfSigned      *bool    `json:"allowSelfSignedCertificate"`
	Call            bool     `json:"call"`
	CallSettings

	// Origin, resolved: path for a disk source, address for a repository.
	path    string
	address git.Address
}

// CallSettings say how a schema source with "call": true is called. Each is
// named after its flag, and applies to that source alone.
type CallSettings struct {
	ServerURL         string   `json:"serverUrl"`
	ReadOnly          bool     `json:"readOnly"`
	Tags              []string `json:"tags"`
	AllowHosts        []string `json:"allowHosts"`
	AllowMethods      []string `json:"allowMethods"`
	AllowPathPrefixes []string `json:"allowPathPrefixes"`
	AllowTools        []string `json:"allowTools"`
	DenyTools         []string `json:"denyTools"`
	PolicyWebhook     string   `json:"policyWebhook"`
}

// Arguments are what the command line says about libraries. All but File
// override the file, and their paths resolve against the working directory.
type Arguments struct {
	// File is the config file, if any.
	File string
	// Docs and API are each a folder or the URL of a repository.
	Docs, API                   string
	Name, Description, CacheDir string
	// UpdateInterval is in minutes.
	UpdateInterval *float64
}

// Load reads the config file and applies the overrides. Its error lists every
// mistake in the file, each with its place.
func Load(args Arguments) (*Config, error) {
	config := &Config{}
	if args.File != "" {
		if err := config.read(args.File); err != nil {
			return nil, err
		}
	}
	if err := config.override(args); err != nil {
		return nil, err
	}
	if len(config.Libraries) == 0 && args.File != "" {
		return nil, fmt.Errorf(`%s: no sources; list them under "libraries" or "sources", or name a folder`, args.File)
	}
	return config, nil
}

func (c *Config) read(file string) error {
	text, err := document.ReadFile(file, document.ReadText)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	doc, err := document.Parse(file, text)
	if err != nil {
		return err
	}
	d := &decoder{dir: filepath.Dir(file)}
	d.decodeConfig(doc.Root(), c)
	c.Warnings = d.warnings
	return d.err()
}

func (c *Config) override(args Arguments) error {
	c.Name, c.Description = cmp.Or(args.Name, c.Name), cmp.Or(args.Description, c.Description)
	c.UpdateInterval = cmp.Or(args.UpdateInterval, c.UpdateInterval)
	if args.UpdateInterval != nil && *args.UpdateInterval < 0 {
		return fmt.Errorf("--update-interval: want minutes, 0 or more, got %g", *args.UpdateInterval)
	}
	if args.CacheDir != "" {
		c.CacheDir = source.Abs("", args.CacheDir)
	}
	// Sources on the command line belong to the one library, if there is one.
	own := &c.Sources
	if len(c.Libraries) == 1 && len(c.Sources) == 0 {
		own = &c.Libraries[0].Sources
	}
	for _, given := range []sourceConfig{{Kind: Docs, Origin: args.Docs}, {Kind: API, Origin: args.API}} {
		if given.Origin == "" {
			continue
		}
		if err := given.resolveArgument(); err != nil {
			return err
		}
		*own = append(slices.DeleteFunc(*own, func(s sourceConfig) bool { return s.Kind == given.Kind }), given)
	}
	return c.promoteSources()
}

// resolveArgument tells a folder from a repository. Unlike a folder in the
// file, one that is missing is an error: it is most likely mistyped.
func (s *sourceConfig) resolveArgument() error {
	info, missing := os.Stat(source.Abs("", s.Origin))
	s.Type = diskType
	switch {
	case s.Kind == Docs && source.IsDocumentName(source.Redact(s.Origin)) && (missing != nil || !info.IsDir()):
		return fmt.Errorf("%s is no folder of documentation; pass a spec with --spec, or a config file with --config", source.Redact(s.Origin))
	case missing == nil:
	case strings.Contains(s.Origin, "://") || strings.HasPrefix(s.Origin, "git@") || strings.HasPrefix(s.Origin, "github.com/"):
		s.Type = gitType
	default:
		return fmt.Errorf("%s: no such folder; give a folder or the URL of a git repository", s.Origin)
	}
	if err := s.resolve(""); err != nil {
		return fmt.Errorf("%s: %w", source.Redact(s.Origin), err)
	}
	return nil
}

// promoteSources makes the single-library shape a library like any other.
func (c *Config) promoteSources() error {
	if len(c.Sources) == 0 {
		return nil
	}
	name := defaultName
	if isName(c.Name) {
		name = c.Name
	}
	if slices.ContainsFunc(c.Libraries, func(l libraryConfig) bool { return l.Name == name }) {
		return fmt.Errorf("the sources outside any library would form a second library called %q; give another --name", name)
	}
	c.Libraries, c.Sources = append(c.Libraries, libraryConfig{Name: name, Sources: c.Sources}), nil
	return nil
}
