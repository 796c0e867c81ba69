package auth

import (
	"fmt"
	"testing"

	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

func TestBestWay(t *testing.T) {
	const schemes = `{
		basic: {type: http, scheme: basic},
		inQuery: {type: apiKey, in: query, name: access_token},
		sudo: {type: apiKey, in: header, name: Sudo},
		secondFactor: {type: apiKey, in: header, name: X-OTP},
		token: {type: apiKey, in: header, name: Authorization, description: 'Prepend "token" and a space.'},
		key: {type: apiKey, in: header, name: X-Api-Key},
		application: {type: apiKey, in: header, name: X-Application-Key},
		oauth: {type: oauth2},
		certificate: {type: mutualTLS}}`
	for security, want := range map[string]string{
		`[{basic: []}, {inQuery: []}, {sudo: []}, {secondFactor: []}, {token: []}]`: "token",
		`[{sudo: []}, {secondFactor: []}, {inQuery: []}, {basic: []}]`:              "basic",
		`[{oauth: []}, {key: []}]`:           "key",
		`[{key: [], application: []}]`:       "key+application",
		`[{}, {certificate: [], oauth: []}]`: "oauth",
		`[]`:                                 "token",
	} {
		s := spectest.Parse(t, fmt.Sprintf(`{openapi: 3.1.0, security: %s, paths: {/a: {get: {}}}, components: {securitySchemes: %s}}`, security, schemes))
		if got := Ways(s)[0].String(); got != want {
			t.Errorf("%s: got %s, want %s", security, got, want)
		}
	}
}
