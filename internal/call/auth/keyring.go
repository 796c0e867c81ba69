// Package auth finds an API's credentials in variables, puts them on requests, and keeps their
// values out of everything that is shown.
//
// A [Keyring] holds the credentials of one spec and makes a [Plan] for each call. Which origins may
// receive them is for its user to decide. [Secrets] scrubs them from text.
package auth

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// Options say where one spec's credentials come from. The zero value has none.
type Options struct {
	// Lookup reads a variable, as [os.LookupEnv] does. Without it none is read.
	Lookup func(name string) (string, bool)
	// Name is the spec's name, which may follow the prefix of any variable.
	Name string
	// Names are those of all the specs that are served together. With several, only the variables
	// that hold Name are read, and one that holds no name is an error.
	Names []string
	// Scoped reads only the variables that hold Name, for a spec whose neighbours are not known.
	Scoped bool
	// Scopes maps a tag to the prefix of the variables that its operations try first.
	Scopes map[string]string
	// Header is sent with every call. See [Secrets.ParseHeaders].
	Header http.Header
	// TokenURL overrides the token endpoint of every OAuth2 and OpenID Connect scheme.
	TokenURL string
	// TokenScopes, if set, replace the scopes that an operation names, and TokenParams go with each request for a token.
	TokenScopes []string
	TokenParams url.Values
	// Login, if set, has the credentials for the calls that the variables and headers have none for.
	Login Login
	// Secrets learns every credential. Share one between all specs and the log. It may be nil.
	Secrets *Secrets
	// Spelling is how advice names settings.
	Spelling config.Spelling
}

// A Keyring holds the credentials of one spec. It is safe for concurrent use.
type Keyring struct {
	opts    Options
	spec    *spec.Spec
	tokens  *tokens
	schemes []*spec.Scheme
	found   map[credentialKey]*credential
}

// A credentialKey identifies a credential: the scheme's name, and the variable prefix that an operation's tag selects.
type credentialKey struct{ scheme, tagPrefix string }

// A credential is what the variables hold for one scheme.
type credential struct {
	source source
	// value is ready to send, unless fetch is set. It is then only the start, such as "Bearer ".
	value string
	fetch func(ctx context.Context, grant spec.Grant, refused string) (string, error)
	// word goes before an API key that was given without the one that it needs, such as "Bearer".
	// It is nil for any other credential.
	word atomic.Pointer[string]
}

// New reads the credentials of a spec. The token endpoints that it names now are the only ones that
// will ever get a client secret.
func New(s *spec.Spec, opts Options, issuer Issuer) (*Keyring, error) {
	if opts.Secrets == nil {
		opts.Secrets = &Secrets{}
	}
	opts.Secrets.AddHeader(opts.Header)
	if err := opts.checkScoped(s.Schemes); err != nil {
		return nil, err
	}
	issuer.Spelling = opts.Spelling
	tokens, err := newTokens(s.Schemes, opts, issuer)
	if err != nil {
		return nil, err
	}
	return (&Keyring{opts: opts, tokens: tokens}).Reload(s)
}

// Reload returns the keyring for a new version of the spec. It shares k's tokens.
func (k *Keyring) Reload(s *spec.Spec) (*Keyring, error) {
	next := &Keyring{opts: k.opts, spec: s, tokens: k.tokens, schemes: s.Schemes, found: map[credentialKey]*credential{}}
	next.learnSchemeHeaders(k.opts.Secrets, k.opts.Header)
	for _, scheme := range append([]*spec.Scheme{{}}, s.Schemes...) {
		for _, prefix := range k.opts.tagPrefixes() {
			c, err := next.read(scheme, prefix)
			if err != nil {
				return nil, err
			}
			next.found[credentialKey{scheme.Name, prefix}] = c
		}
	}
	return next, nil
}

// learnSchemeHeaders treats the value of a header as a secret if a security scheme names that header.
func (k *Keyring) learnSchemeHeaders(secrets *Secrets, header http.Header) {
	for _, scheme := range k.schemes {
		if in, name := locationOf(scheme); in == spec.InHeader && len(header) > 0 {
			secrets.addField(name, header.Get(name))
		}
	}
}

// read returns the most specific credential that is set, or nil. Any others that are set are still masked.
func (k *Keyring) read(scheme *spec.Scheme, tagPrefix string) (*credential, error) {
	var best *credential
	for _, src := range k.opts.sources(scheme, k.schemes, tagPrefix) {
		first := k.opts.get(src.names[0])
		last := k.opts.get(src.names[len(src.names)-1])
		c := &credential{source: src}
		switch paired := len(src.names) == 2; {
		case paired && kindOf(scheme) == basic && first+last != "":
			c.value = k.basic(first + ":" + last)
		case paired && first != "" && last != "":
			c.value = "Bearer "
			c.fetch = func(ctx context.Context, grant spec.Grant, refused string) (string, error) {
				return k.tokens.get(ctx, grant, oauthClient{first, last}, refused)
			}
			k.opts.Secrets.Add(last)
			k.basic(first + ":" + last) // This is how the token endpoint gets it.
		case paired || strings.TrimSpace(first) == "":
			continue
		case src.borrowed:
			c.value = k.single(&spec.Scheme{}, strings.TrimSpace(first))
		default:
			c.value = k.single(scheme, strings.TrimSpace(first))
			c.guessWord(scheme)
		}
		if !httpguts.ValidHeaderFieldValue(c.value) {
			return nil, fmt.Errorf("%s holds a line break or another control character, which cannot be sent", src)
		}
		best = cmp.Or(best, c)
	}
	return best, nil
}

// single returns what is sent for a credential that is in one variable.
func (k *Keyring) single(scheme *spec.Scheme, value string) string {
	if kindOf(scheme) == apiKey {
		k.opts.Secrets.addField(scheme.Parameter, value) // Some keys are sent as "Token abc".
		return value
	}
	if kindOf(scheme) == basic && strings.Contains(value, ":") {
		return k.basic(value)
	}
	word := PlaceOf(scheme).Word
	if given, rest, ok := strings.Cut(value, " "); ok && strings.EqualFold(given, word) {
		value = rest
	}
	k.opts.Secrets.addField("Authorization", word+" "+value)
	return word + " " + value
}

func (k *Keyring) basic(login string) string {
	value := "Basic " + base64.StdEncoding.EncodeToString([]byte(login))
	k.opts.Secrets.addField("Authorization", value)
	return value
}

// tagPrefix returns the prefix of the operation's first tag that has one.
func (k *Keyring) tagPrefix(op *spec.Operation) string {
	for _, tag := range op.Tags {
		for scoped, prefix := range k.opts.Scopes {
			if strings.EqualFold(scoped, tag) {
				return strings.TrimRight(prefix, "_")
			}
		}
	}
	return ""
}
