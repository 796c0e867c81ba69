package spec

import (
	"cmp"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
)

// A SchemeType is a kind of authentication.
type SchemeType string

// The kinds of authentication. A scheme that is used but not declared has none.
const (
	APIKey        SchemeType = "apiKey"
	HTTP          SchemeType = "http"
	OAuth2        SchemeType = "oauth2"
	OpenIDConnect SchemeType = "openIdConnect"
	MutualTLS     SchemeType = "mutualTLS"
)

// A Scheme is a named way to authenticate.
type Scheme struct {
	Name        string
	Type        SchemeType
	Description string
	// In and Parameter say where an API key goes.
	In        Location
	Parameter string
	// HTTPScheme is in lower case, as in "bearer" or "basic".
	HTTPScheme string
	// TokenURL is that of the client credentials flow, or else of another flow. Like DiscoveryURL it
	// is as written, and may be relative to the API's base URL.
	TokenURL     string
	DiscoveryURL string
	// Flows are the OAuth2 flows that the scheme declares.
	Flows []Flow
}

// A Flow is one way to get an OAuth2 token. Its URLs are as written.
type Flow struct {
	// Name is the one of OpenAPI 3, such as "authorizationCode".
	Name string
	// AuthorizationURL is the device authorization endpoint in the flow of that name.
	AuthorizationURL, TokenURL, RefreshURL string
}

// A Requirement lists schemes that must all be satisfied. An empty one allows anonymous calls.
type Requirement []Grant

// A Grant is a scheme with the scopes that an operation needs from it.
type Grant struct {
	Scheme *Scheme
	Scopes []string
}

// Security returns the alternatives, one of which a call must satisfy. With none, stated tells an
// operation's own "security: []" from a spec that says nothing. An empty list at the top says nothing, as linters ask for one.
func (o *Operation) Security() (alternatives []Requirement, stated bool) {
	for alternative := range o.security().Items() {
		requirement := Requirement{}
		for name, scopes := range alternative.Members() {
			scheme, ok := o.src.schemes[name]
			if !ok {
				scheme = &Scheme{Name: name}
			}
			requirement = append(requirement, Grant{scheme, scopes.Texts()})
		}
		alternatives = append(alternatives, requirement)
	}
	return alternatives, len(alternatives) > 0 || o.Node().Get("security").Kind() == '['
}

func (o *Operation) security() tree.Node {
	if own := o.Node().Get("security"); own.Kind() == '[' {
		return own
	}
	return o.src.root.Get("security")
}

func (src *source) readSchemes() []*Scheme {
	declared := cmp.Or(src.component("securitySchemes"), src.resolve(src.root.Get("securityDefinitions")))
	var schemes []*Scheme
	src.schemes = map[string]*Scheme{}
	for name, node := range declared.Members() {
		src.schemes[name] = readScheme(name, src.resolve(node))
		schemes = append(schemes, src.schemes[name])
	}
	return schemes
}

func (src *source) component(kind string) tree.Node {
	return src.resolve(src.resolve(src.root.Get("components")).Get(kind))
}

func readScheme(name string, n tree.Node) *Scheme {
	s := &Scheme{Name: name, Description: n.Get("description").Text()}
	switch kind := strings.ToLower(n.Get("type").Text()); kind {
	case "apikey":
		s.Type = APIKey
		s.Parameter = n.Get("name").Text()
		s.In = cmp.Or(Location(strings.ToLower(n.Get("in").Text())), InHeader)
	case "http":
		s.Type = HTTP
		s.HTTPScheme = strings.ToLower(n.Get("scheme").Text())
	case "basic", "bearer":
		s.Type = HTTP
		s.HTTPScheme = kind
	case "oauth2":
		s.Type = OAuth2
		s.DiscoveryURL = n.Get("oauth2MetadataUrl").Text()
		s.Flows = readFlows(n)
		s.TokenURL = n.At("/flows/clientCredentials/tokenUrl").Text()
		for _, flow := range s.Flows {
			s.TokenURL = cmp.Or(s.TokenURL, flow.TokenURL)
		}
	case "openidconnect":
		s.Type = OpenIDConnect
		s.DiscoveryURL = n.Get("openIdConnectUrl").Text()
	case "mutualtls":
		s.Type = MutualTLS
	}
	return s
}

func readFlows(scheme tree.Node) []Flow {
	read := func(name string, n tree.Node) Flow {
		authorization := cmp.Or(n.Get("deviceAuthorizationUrl"), n.Get("authorizationUrl"))
		return Flow{name, authorization.Text(), n.Get("tokenUrl").Text(), n.Get("refreshUrl").Text()}
	}
	// Swagger 2.0 has one flow in the scheme itself, and other names for two of them.
	if !scheme.Get("flows").Exists() {
		renamed := strings.NewReplacer("accessCode", "authorizationCode", "application", "clientCredentials")
		return []Flow{read(renamed.Replace(scheme.Get("flow").Text()), scheme)}
	}
	var flows []Flow
	for name, flow := range scheme.Get("flows").Members() {
		flows = append(flows, read(name, flow))
	}
	return flows
}
