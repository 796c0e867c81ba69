package call

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A wireCase is a spec with one operation, a call, and the request that it must send.
type wireCase struct {
	Spec      jsontext.Value    `json:"spec"`
	Arguments jsontext.Value    `json:"arguments"`
	Env       map[string]string `json:"env"`
	Respond   struct {
		Status  int               `json:"status"`
		Headers map[string]string `json:"headers"`
		Body    string            `json:"body"`
	} `json:"respond"`
	Expect expectation `json:"expect"`
}

type expectation struct {
	Method         string            `json:"method"`
	Path           string            `json:"path"`
	Query          [][2]string       `json:"query"`
	Headers        map[string]string `json:"headers"`
	BodyJSON       jsontext.Value    `json:"body_json"`
	BodyForm       [][2]string       `json:"body_form"`
	BodyContains   []string          `json:"body_contains"`
	ResultContains []string          `json:"result_contains"`
	IsError        bool              `json:"is_error"`
	NoRequest      bool              `json:"no_request"`
}

func TestWireCases(t *testing.T) {
	files, err := filepath.Glob("testdata/wire/*.json")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var c wireCase
			c.Respond.Status = 200
			c.Respond.Body = "{}"
			text, err := os.ReadFile(file)
			if err == nil {
				err = json.Unmarshal(text, &c)
			}
			fixture.Check(t, err)
			c.run(t)
		})
	}
}

func (c wireCase) run(t *testing.T) {
	var headers []string
	for name, value := range c.Respond.Headers {
		headers = append(headers, name, value)
	}
	api := serve(t, reply(c.Respond.Status, c.Respond.Body, headers...))
	lookup := func(name string) (string, bool) { return c.Env[name], true }
	client := newClient(t, string(c.Spec), config.API{BaseURL: api.URL, LookupEnv: lookup})
	out, err := client.Call(context.Background(), Input{
		Match: spec.Match{Operation: client.spec.Operations()[0]}, Arguments: parse(t, string(c.Arguments)).Root(),
	})
	result := fmt.Sprint(out.Status, out.Headers, string(out.Body.Data), err)
	equal(t, "error in "+result, out.Failed || err != nil, c.Expect.IsError)
	contains(t, result, c.Expect.ResultContains...)
	sent := api.requests()
	if c.Expect.NoRequest {
		equal(t, "requests", len(sent), 0)
		return
	}
	equal(t, "requests", len(sent), 1)
	if len(sent) == 1 {
		c.Expect.check(t, sent[0])
	}
}

func (e expectation) check(t *testing.T, sent received) {
	path, query, _ := strings.Cut(sent.RequestURI, "?")
	equal(t, "request", sent.Method+" "+path, e.Method+" "+e.Path)
	samePairs(t, query, e.Query)
	samePairs(t, sent.body, e.BodyForm)
	for name, value := range e.Headers {
		equal(t, name, sent.Header.Get(name), value)
	}
	if e.BodyJSON != nil {
		_ = e.BodyJSON.Compact()
		equal(t, "body", sent.body, string(e.BodyJSON))
	}
	contains(t, sent.body, e.BodyContains...)
}

func samePairs(t *testing.T, encoded string, pairs [][2]string) {
	if pairs == nil {
		return
	}
	want := url.Values{}
	for _, pair := range pairs {
		want.Add(pair[0], pair[1])
	}
	got, err := url.ParseQuery(encoded)
	equal(t, "pairs", fmt.Sprint(got, err), fmt.Sprint(want, nil))
}
