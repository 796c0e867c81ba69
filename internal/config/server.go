package config

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// Server holds the settings of one run of apishelf that belong to no single API.
type Server struct {
	Serving  `for:"tools" in:"flags" group:"Serving"`
	Contents `for:"tools" group:"Libraries"`
	Cache    `for:"loading" in:"flags" group:"Loading"`
	Logging  `in:"flags"`
	Protocol Protocol `json:",inline" in:"flags"`
	Scripts  Scripts  `json:",inline" for:"tools" in:"flags" group:"Scripts"`
	Hosting  Hosting  `json:",inline" for:"server" in:"flags" group:"Hosting"`

	// Warnings name the settings in the file that have no effect.
	Warnings []string
	// clients holds a *httpclient.Client for each httpclient.Options that has been asked for.
	clients *sync.Map
}

// Client returns a client with an API's certificates. Those of one run are read once, and the APIs and sources
// that have the same ones share their connections.
func (s *Server) Client(api API) (*httpclient.Client, error) {
	if known, ok := s.clients.Load(api.certificates()); ok {
		return known.(*httpclient.Client), nil
	}
	client, err := api.NewClient()
	if err == nil {
		s.clients.Store(api.certificates(), client)
	}
	return client, err
}

// Serving says which tools there are, and how they answer.
type Serving struct {
	Specs    []string `json:"spec" value:"[NAME=]FILE|URL" form:"location" doc:"serve the operations of the spec at [NAME=]FILE|URL, or of a saved API; repeat it for several"`
	Shelf    bool     `json:"shelf" doc:"serve every saved API"`
	Toolsets []string `json:"toolsets" value:"SETS" list:"commas" enum:"explore,api,docs,apiref,schema,data" doc:"serve just these SETS: explore, api, docs, apiref, schema, data"`
	Limit    *int     `json:"limit" value:"N" min:"0" env:"SWAGGER_MCP_DEFAULT_LIMIT" doc:"show N results, or all with 0 (default: 10 of a search, 50 of a list)"`

	PrintTools   bool `json:"printTools" for:"server" doc:"print the names of the tools and exit"`
	ValidateSpec bool `json:"validateSpec" for:"server" doc:"check each spec, report its mistakes and tools, and exit"`
}

// Contents are the config file and what it lists.
type Contents struct {
	Version int `json:"version" in:"file" min:"1" doc:"the format of this file, which is 1"`

	File string `json:"config" in:"flags" value:"FILE" form:"path" doc:"serve the APIs and libraries of a JSON or YAML config FILE"`
	// Docs is the server's argument, and a flag only of the command that has other arguments.
	Docs        string `json:"docs" in:"flags" for:"tool" value:"FOLDER" form:"location" doc:"serve the docs in a FOLDER, a repository or at the URL of an llms.txt"`
	Reference   string `json:"api" in:"flags" value:"FOLDER" form:"location" doc:"serve the API reference in a FOLDER or repository"`
	Name        string `json:"name" value:"NAME" doc:"the server's NAME"`
	Description string `json:"description" value:"TEXT" doc:"TEXT that tells clients what the server holds"`

	UpdateInterval  *float64 `json:"updateInterval" value:"MINUTES" min:"0" default:"30" doc:"refresh git sources every MINUTES, or with 0 only at the start"`
	RefreshInterval *float64 `json:"refreshInterval" in:"file" min:"0" default:"10" doc:"the seconds after which a tool call refreshes a url source in the background"`

	DataTimeout  time.Duration `json:"dataTimeout" in:"flags" value:"TIME" default:"1m" doc:"stop a query on a data file after TIME"`
	DataMemoryMB int           `json:"dataMemoryMb" in:"flags" value:"N" min:"1" default:"512" doc:"stop a query on a data file that needs more than N MB"`

	APIs      []NamedAPI `json:"apis" in:"file" key:"Name" doc:"the APIs to call, by name"`
	Libraries []Library  `json:"libraries" in:"file" doc:"with two or more, tools take the argument library"`
	// Sources is the short form for a single library. [Load] moves them to Libraries.
	Sources []Source `json:"sources" in:"file" doc:"the sources of a single library, in place of libraries"`
}

// A NamedAPI is a spec to be called, from "apis", the shelf or --spec.
type NamedAPI struct {
	Spec string `json:"spec" required:"true" form:"location" doc:"the spec's file or URL"`
	Served
	// Saved is the API as it stands on the shelf, or nil if it is not from there.
	Saved *NamedAPI
}

// Cache says how downloads are kept.
type Cache struct {
	CacheDir         string        `json:"cacheDir" in:"both" value:"FOLDER" form:"path" env:"SWAGGER_MCP_CACHE_DIR" doc:"keep the cache in FOLDER (default: apishelf in the user's cache folder)"`
	CachePath        string        `json:"cachePath" value:"FILE" form:"path" doc:"keep the cache in the folder of FILE"`
	CacheTTL         time.Duration `json:"cacheTtl" value:"TIME" zero:"none" default:"24h" env:"SWAGGER_MCP_DISK_CACHE_TTL" doc:"trust a downloaded spec for TIME"`
	CacheEntries     int           `json:"cacheEntries" value:"N" min:"1" default:"50" env:"SWAGGER_MCP_MAX_DISK_ENTRIES" doc:"keep N downloaded specs on disk"`
	ConditionalFetch *bool         `json:"conditionalFetch" default:"true" env:"SWAGGER_MCP_CONDITIONAL_FETCH" doc:"ask whether a cached spec has changed before downloading it"`
}

// Logging says what is written to standard error.
type Logging struct {
	LogLevel slog.Level `json:"logLevel" for:"loading" group:"Loading" value:"LEVEL" default:"info" doc:"log from this LEVEL up: debug, info, warn or error"`
}

// Protocol holds the limits of MCP on every transport.
type Protocol struct {
	PageSize        int           `json:"pageSize" for:"server" group:"Serving" value:"N" min:"1" default:"1000" doc:"list N tools in a page"`
	MaxRequestBytes int           `json:"maxRequestBytes" for:"server" group:"Serving" value:"N" min:"1" default:"4194304" doc:"refuse a client's message of more than N bytes"`
	DrainTimeout    time.Duration `json:"drainTimeoutMs" for:"server" group:"Serving" value:"N" unit:"ms" min:"1" default:"30000" doc:"when stopping, give calls in flight N ms"`
}

// Scripts holds the limits of one script.
type Scripts struct {
	Timeout  time.Duration `json:"scriptTimeoutMs" value:"N" unit:"ms" min:"1" default:"50000" doc:"stop a script after N ms"`
	MemoryMB int           `json:"scriptMemoryMb" value:"N" min:"1" default:"256" doc:"stop a script that needs more than N MB"`
	MaxCalls int           `json:"scriptMaxCalls" value:"N" min:"1" default:"1000" doc:"let a script make N calls, with each page as one"`
}

// Load returns the server's settings: the defaults, then the config file that the layer names, then
// the layer. With --shelf, the shelf stands in for a missing config file, or else adds its APIs and libraries.
// An error in a file lists every mistake, each with its place.
func Load(layer Layer) (*Server, error) {
	var given Server
	if err := Apply(layer, &given, Scope{}); err != nil {
		return nil, err
	}
	file := given.File
	s := &Server{}
	if file != "" {
		if err := s.read(file); err != nil {
			return nil, err
		}
	}
	if given.Shelf {
		if err := s.addShelf(file == ""); err != nil {
			return nil, err
		}
	}
	_ = Apply(layer, s, Scope{}) // It has passed above.
	if err := s.findSavedSpecs(); err != nil {
		return nil, err
	}
	if s.CachePath != "" && !layer.Has("cache-dir") {
		s.CacheDir = filepath.Dir(s.CachePath)
	}
	if err := s.addArguments(); err != nil {
		return nil, err
	}
	if file != "" && len(s.Libraries)+len(s.APIs) == 0 {
		return nil, fmt.Errorf(`%s: nothing to serve; list "apis", "libraries" or "sources", or name a folder`, file)
	}
	SetDefaults(s)
	s.clients = &sync.Map{}
	return s, nil
}
