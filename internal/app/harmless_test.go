package app

import (
	"fmt"
	"testing"

	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

func TestHarmlessGet(t *testing.T) {
	for paths, want := range map[string]string{
		`/version: {get: {}}, /pets: {get: {}}, /auth/token/lookup-self: {get: {}}`:                     "GET /auth/token/lookup-self",
		`/version: {get: {}}, /shop/pets: {get: {}}, /toys: {get: {security: []}}`:                      "GET /shop/pets",
		`/version: {get: {}}, /pets: {get: {parameters: [{name: q, in: query, required: true}]}}`:       "GET /version",
		`/sys/pprof/profile: {get: {}}, /logout: {get: {summary: Get logout}}`:                          "<nil>",
		`/appendMessage: {get: {operationId: appendMessageUsingGET}}, /process: {get: {}}`:              "<nil>",
		`/token: {get: {summary: Get a token}}, /pets: {post: {}}, "/pets/{id}": {get: {summary: Get}}`: "<nil>",
	} {
		if got := fmt.Sprint(harmlessGet(spectest.Parse(t, "{openapi: 3.1.0, paths: {"+paths+"}}"))); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}
