package config

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// API holds the settings of one API. It is also the Go API's Options, so a field that is added here is at
// once a flag, a variable, a key under "apis", a Go option and a flag of generated servers. A zero
// field has its default.
type API struct {
	// Name stands for the API in the URIs of its resources and in scoped variables. The default is
	// Prefix, or else the name of the spec's file.
	Name string
	// Prefix goes before the name of every tool, query_result and call_endpoint included: "github"
	// gives github_listIssues.
	Prefix string

	Mode          Mode   `json:"tools" for:"tools" in:"flags" group:"Serving" value:"MODE" enum:"auto,operations,search" default:"auto" doc:"MODE operations is a tool for each, search a few that find and call any, and auto picks by size"`
	NameTemplate  string `json:"toolNameTemplate" for:"tools" in:"flags" group:"Serving" value:"TEMPLATE" doc:"name tools by a TEMPLATE of {operationId}, {method}, {path}, {tag} and {service}"`
	NameSeparator string `json:"toolNameSeparator" for:"tools" in:"flags" group:"Serving" value:"TEXT" doc:"join the parts of a tool's name with TEXT (default: _)"`
	MaxNameLength int    `json:"maxToolNameLength" for:"tools" in:"flags" group:"Serving" value:"N" min:"24" max:"64" default:"64" doc:"list tools under names of at most N characters; policies still match the usual names"`
	Descriptions  string `json:"descriptions" for:"tools" group:"Serving" value:"FILE" form:"path" doc:"take tool descriptions from a JSON or YAML FILE, by operationId"`
	Format        string `json:"format" for:"server" in:"flags" group:"Serving" value:"FORMAT" enum:"toon,json" default:"toon" env:"SWAGGER_MCP_DEFAULT_FORMAT" doc:"the answers' FORMAT: toon, which is compact and for models, or json, which keeps every member"`

	// MaxResultChars is negative for no limit.
	MaxResultChars int           `json:"maxResultChars" for:"server" in:"flags" group:"Serving" value:"N" min:"0" zero:"none" default:"40000" doc:"shorten a tool's result to N bytes; 0 for no limit"`
	ResultTTL      time.Duration `json:"resultTtl" for:"server" in:"flags" group:"Serving" value:"TIME" default:"30m" doc:"keep a result that has a handle for TIME"`
	MaxStoredMB    int           `json:"maxStoredMb" for:"server" in:"flags" group:"Serving" value:"N" min:"1" default:"64" doc:"keep at most N MB of such results"`
	MaxWorkers     int           `json:"maxWorkers" for:"server" in:"flags" group:"Serving" value:"N" min:"1" default:"16" doc:"run at most N scripts at once, and N each of transforms, selects and data queries; one caller gets a quarter"`

	BaseURL          string         `json:"serverUrl" for:"calls" group:"Calling" value:"URL" form:"url" scoped:"called" doc:"call URL instead of the spec's servers"`
	Timeout          time.Duration  `json:"timeoutMs" for:"calls" group:"Calling" value:"N" unit:"ms" min:"1" default:"20000" doc:"give up an attempt after N ms, reading the body included; for a file, after a pause of N ms"`
	Retries          *int           `json:"retries" for:"calls" group:"Calling" value:"N" min:"0" default:"2" doc:"repeat a failed request N times, where that is safe"`
	RetryDelay       *time.Duration `json:"retryDelayMs" for:"calls" group:"Calling" value:"N" unit:"ms" min:"0" default:"500" doc:"wait N ms times the attempt's number before a retry"`
	MaxResponseBytes int64          `json:"maxResponseBytes" for:"calls" group:"Calling" value:"N" min:"1" default:"2000000" doc:"refuse a response of more than N bytes after decompression"`
	MaxConcurrency   int            `json:"maxConcurrency" for:"calls" group:"Calling" value:"N" min:"1" default:"8" doc:"have at most N requests in flight to each API"`
	Validation       Validation     `json:"validateRequests" for:"calls" group:"Calling" value:"MODE" enum:"overridable,error,warn" doc:"MODE error refuses a request that breaks the spec, overridable does unless the call says unchecked, and warn sends it (default: overridable, but error over HTTP and in Go)"`
	StrictResponses  bool           `json:"strictResponses" for:"calls" group:"Calling" doc:"make a response that breaks its schema an error"`
	KeepSlashes      []string       `json:"keepSlashes" for:"calls" group:"Calling" value:"NAMES" list:"commas" doc:"send slashes in the path parameters with these NAMES as they are"`
	UploadDir        string         `json:"uploadDir" for:"calls" group:"Calling" value:"FOLDER" form:"path" doc:"let calls upload the files below FOLDER"`
	DownloadDir      string         `json:"downloadDir" for:"tools" group:"Calling" value:"FOLDER" form:"path" doc:"let calls save responses below FOLDER (default: a folder in the cache, but none over HTTP and in Go)"`
	MaxDownloadMB    int            `json:"maxDownloadMb" for:"calls" group:"Calling" value:"N" min:"1" max:"1000000000" default:"2000" doc:"save a response of at most N MB"`
	// WarnRequests is short for a Validation of "warn".
	WarnRequests bool

	Policy Policy `json:",inline" for:"calls" group:"Policy"`

	Headers     []string `json:"header" for:"calls" group:"Credentials" value:"'Header: value'" form:"header" scoped:"called" merge:"add" doc:"send 'Header: value' with each call; ${VARIABLE} is expanded"`
	AuthScopes  []string `json:"authScope" for:"calls" group:"Credentials" value:"TAG=PREFIX" list:"commas" form:"scope" doc:"with TAG=PREFIX, operations with that tag read PREFIX_BEARER_TOKEN and the like"`
	TokenURL    string   `json:"tokenUrl" for:"calls" group:"Credentials" value:"URL" form:"url" scoped:"called" doc:"get OAuth2 tokens from URL"`
	Scopes      []string `json:"scope" for:"calls" group:"Credentials" value:"SCOPES" list:"commas" scoped:"called" doc:"ask for these OAuth2 SCOPES instead of those that the spec names"`
	TokenParams []string `json:"tokenParam" for:"calls" group:"Credentials" value:"KEY=VALUE" form:"pair" scoped:"called" doc:"add KEY=VALUE to each request for an OAuth2 token; ${VARIABLE} is expanded"`
	Cookies     bool     `json:"cookies" for:"calls" group:"Credentials" doc:"keep the API's cookies in memory for each caller, and send them back"`
	CACert      string   `json:"caCert" for:"loading" group:"Credentials" value:"FILE" form:"path" doc:"also trust the certificates in a PEM FILE"`
	ClientCert  string   `json:"clientCert" for:"loading" group:"Credentials" value:"FILE" form:"path" scoped:"called" doc:"present the certificate in FILE"`
	ClientKey   string   `json:"clientKey" for:"loading" group:"Credentials" value:"FILE" form:"path" scoped:"called" doc:"take its key from FILE"`

	// LookupEnv, such as [os.LookupEnv], reads the variables that hold credentials. Without it none is read.
	LookupEnv func(name string) (string, bool)
	// ScopedEnv reads only the variables that hold Name, such as MCP_OPENAPI_GITHUB_BEARER_TOKEN. Set
	// it when several APIs read one environment, so that none is sent another's credential.
	ScopedEnv bool

	// HTTPClient sends the requests, in place of a client with CACert and ClientCert. Redirects are
	// followed here, under the policy: an [http.Client] is kept from following them, and any other Doer
	// must not. It is used for every origin, so credentials belong in EditRequest and not in its transport.
	HTTPClient httpclient.Doer
	// EditRequest may change each request to the API's own origin just before it is sent, retries and
	// further pages included: the place for signing and per-tenant credentials. Its context is that
	// of the tool call. Headers that it sets are kept out of results, and an error ends the call.
	EditRequest func(ctx context.Context, req *http.Request) error
	// OnResponse sees the response to each attempt before its body is read, and may replace the body.
	// After an error the model gets the status but not the body.
	OnResponse func(ctx context.Context, resp *http.Response) error
	// Logger, if set, gets a line for each retry, and at debug level for each call.
	Logger *slog.Logger

	spelling      Spelling
	downloadCache string
}

// SaveInCache lets calls save files in a cache's folder when there is no DownloadDir. It is for a server whose
// only caller is the user.
func (a *API) SaveInCache(dir string) { a.downloadCache = dir }

// DownloadCache returns the folder that SaveInCache was given, or "".
func (a API) DownloadCache() string { return a.downloadCache }

// A Policy limits what is offered and what may be called, redirects and further pages included. A list
// that is left out allows everything.
type Policy struct {
	ReadOnly     bool     `json:"readOnly" merge:"add" doc:"allow only methods that read"`
	Hosts        []string `json:"allowHosts" value:"HOSTS" list:"allow" form:"host" doc:"call only these HOSTS"`
	Methods      []string `json:"allowMethods" value:"METHODS" list:"allow" doc:"use only these METHODS"`
	PathPrefixes []string `json:"allowPathPrefixes" value:"PATHS" list:"allow" doc:"call only below these PATHS"`
	AllowTools   []string `json:"allowTools" value:"PATTERNS" list:"allow" doc:"allow only operations whose tool names match these PATTERNS, where * is any text and ? one character"`
	DenyTools    []string `json:"denyTools" value:"PATTERNS" list:"commas" merge:"add" doc:"deny operations whose tool names match these PATTERNS"`
	Tags         []string `json:"tags" value:"TAGS" list:"allow" doc:"allow only operations with one of these TAGS"`
	Webhook      string   `json:"policyWebhook" value:"URL" form:"url" doc:"ask URL before each request, and refuse unless it allows"`
}

// Served adds the settings of an API that only apishelf itself has, since it loads specs and runs JavaScript.
type Served struct {
	API
	Loading
	Strict bool `json:"strict" for:"tools" group:"Serving" doc:"refuse a spec that has lint errors or warnings"`
	Watch  bool `json:"watchSpec" for:"server" group:"Serving" doc:"reload a spec when it changes, and tell the clients"`

	TokenCommand string `json:"tokenCommand" for:"calls" group:"Credentials" value:"COMMAND" scoped:"called" env:"-" doc:"run COMMAND, without a shell, to get the token, and again after a 401"`

	Transform         string        `json:"responseTransform" for:"calls" group:"Calling" value:"FILE" form:"path" doc:"pass each response through the ES module in FILE"`
	TransformTimeout  time.Duration `json:"transformTimeoutMs" for:"calls" group:"Calling" value:"N" unit:"ms" min:"1" default:"2000" doc:"give the transform N ms for a response"`
	TransformMemoryMB int           `json:"transformMemoryMb" for:"calls" group:"Calling" value:"N" min:"1" default:"512" doc:"stop a transform that needs more than N MB"`
}

// A Mode is a way to offer operations as tools.
type Mode string

const (
	// Auto is Operations for up to 64 allowed operations whose tool list is under 100 KB, and Search for more.
	Auto Mode = "auto"
	// Operations gives each operation a tool.
	Operations Mode = "operations"
	// Search gives eight tools that search, read and call the operations, however many there are.
	Search Mode = "search"
)

// A Validation is a way to treat requests that break the spec. The empty one is [Refuse].
type Validation string

const (
	// Refuse sends none of them.
	Refuse Validation = "error"
	// Overridable refuses them unless the call has "unchecked": true.
	Overridable Validation = "overridable"
	// Warn sends them where it can, and lists the problems.
	Warn Validation = "warn"
)

// AllowsUnchecked reports whether a call may ask for its problems to be let through.
func (v Validation) AllowsUnchecked() bool { return v == Overridable || v == Warn }

// DefaultValidation trusts a local caller to overrule the spec. Over HTTP that is the operator's choice.
func DefaultValidation(overHTTP bool) Validation {
	if overHTTP {
		return Refuse
	}
	return Overridable
}

// WantsJSON reports whether answers are for a program: JSON, with every member.
func (a API) WantsJSON() bool { return a.Format == "json" }

// NewClient returns a client with the API's certificates.
func (a API) NewClient() (*httpclient.Client, error) { return httpclient.New(a.certificates()) }

func (a API) certificates() httpclient.Options {
	return httpclient.Options{CACert: a.CACert, ClientCert: a.ClientCert, ClientKey: a.ClientKey}
}
