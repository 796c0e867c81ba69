package auth

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A Login has the credentials of one API that are not in variables: those that the user has saved, or that a
// program prints. It is an interface so that programs on the Go API link no keychain.
type Login interface {
	// For returns what a call of a spec's API may send to an origin. The answer may change from call to call.
	For(origin httpclient.Origin, s *spec.Spec) Saved
}

// Saved is what a [Login] has for one call.
type Saved struct {
	Keys []*Key
	// Advice says what to do about a 401 or 403.
	Advice string
	// IsWithheld says that there are keys, but for another origin.
	IsWithheld bool
}

// A Place is where in a request a credential goes. Its tags are part of the format of saved logins.
type Place struct {
	In   spec.Location `json:"in"`
	Name string        `json:"name"`
	// Word goes before the credential, as "Bearer" does.
	Word string `json:"word,omitempty"`
}

// PlaceOf returns the place of a scheme's credential. That of the empty scheme is a bearer token's.
func PlaceOf(scheme *spec.Scheme) Place {
	var place Place
	place.In, place.Name = locationOf(scheme)
	switch kindOf(scheme) {
	case apiKey:
		if place.IsAuthorization() {
			place.Word = wordIn(scheme.Description)
		}
	case basic, otherHTTP:
		place.Word = strings.ToUpper(scheme.HTTPScheme[:1]) + scheme.HTTPScheme[1:]
	default:
		place.Word = "Bearer"
	}
	return place
}

// IsAuthorization reports whether the place is the Authorization header.
func (p Place) IsAuthorization() bool {
	return p.In == spec.InHeader && strings.EqualFold(p.Name, "Authorization")
}

// IsBasic reports whether the place is that of a user name and a password.
func (p Place) IsBasic() bool { return p.IsAuthorization() && p.Word == "Basic" }

// withWord puts a word before a credential, unless that was given with a word of its own.
func withWord(word, secret string) string {
	if word == "" || strings.Contains(secret, " ") {
		return secret
	}
	return word + " " + secret
}

// A Key is one credential of a [Login], with the header, query parameter or cookie that carries it.
type Key struct {
	scheme *spec.Scheme
	credential
}

// NewKey returns a key that never changes, and has secrets learn it.
func NewKey(place Place, secret string, secrets *Secrets) *Key {
	k := newKey(place, withWord(place.Word, secret))
	secrets.addField(place.Name, k.value)
	return k
}

// NewRenewedKey returns a key that is asked for before each request. Get is told of a secret that the API has
// refused, and must then return another. It is responsible for having them masked.
func NewRenewedKey(place Place, get func(ctx context.Context, refused string) (string, error)) *Key {
	k := newKey(place, withWord(place.Word, ""))
	k.fetch = func(ctx context.Context, _ spec.Grant, refused string) (string, error) { return get(ctx, refused) }
	return k
}

func newKey(place Place, value string) *Key {
	k := &Key{scheme: &spec.Scheme{Type: spec.APIKey, In: place.In, Parameter: place.Name}}
	k.value = value
	if place.IsAuthorization() && strings.Contains(value, " ") {
		k.scheme = &spec.Scheme{Type: spec.HTTP}
	}
	k.guessWord(k.scheme)
	return k
}

// PlanOf returns the plan that sends some keys, for a request that is no operation's.
func PlanOf(keys []*Key) *Plan {
	p := &Plan{}
	p.useLogin(Saved{Keys: keys})
	return p
}

// wantsLogin reports whether the call takes credentials, and the variables and headers do not have them all.
// A tag with variables of its own never uses the login, nor does a caller who forwards a credential, so that neither runs
// as someone else.
func (p *Plan) wantsLogin(forward http.Header) bool {
	for name := range forward {
		if IsSecretName(name) {
			return false
		}
	}
	takesCredentials := false
	for _, requirement := range slices.Concat(p.alternatives, p.fallback) {
		if len(requirement) == 0 {
			continue
		}
		takesCredentials = true
		if c := p.choiceFor(requirement); c.missing == 0 && (len(c.credentials) > 0 || c.rank < 0) {
			return false
		}
	}
	return takesCredentials && p.tagPrefix == ""
}

// useLogin sends the saved keys whichever schemes the operation names, since specs often name too few.
// They go first, so that a variable for the same place replaces one.
func (p *Plan) useLogin(saved Saved) {
	p.saved = &saved
	if len(saved.Keys) == 0 {
		return
	}
	var keys []chosenCredential
	for _, k := range saved.Keys {
		keys = append(keys, chosenCredential{Grant: spec.Grant{Scheme: k.scheme}, credential: &k.credential})
	}
	p.chosen.credentials = append(keys, p.chosen.credentials...)
	p.fallback = nil
}

func (p *Plan) sendsLogin() bool { return p.saved != nil && len(p.saved.Keys) > 0 }

// Withheld says why the user's login is not sent although there is one, or returns "".
func (p *Plan) Withheld() string {
	if p.saved == nil || !p.saved.IsWithheld {
		return ""
	}
	return p.saved.Advice
}
