package api_test

import (
	"cmp"
	"context"
	_ "embed"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
	"github.com/apishelf/apishelf/internal/sandbox"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api"
)

//go:embed testdata/zoo.yaml
var zoo string

// An upstream gives one reply to everything, and notes what it was asked.
type upstream struct {
	url  string
	mu   sync.Mutex
	seen []string
}

func replying(t testing.TB, status int, contentType, body string) *upstream {
	u := &upstream{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u.mu.Lock()
		u.seen = append(u.seen, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+r.Header.Get("X-Key")))
		u.mu.Unlock()
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	u.url = server.URL
	return u
}

func replyingJSON(t testing.TB, body string) *upstream {
	return replying(t, http.StatusOK, "application/json", body)
}

func (u *upstream) expect(t *testing.T, want ...string) {
	t.Helper()
	u.mu.Lock()
	defer u.mu.Unlock()
	if !slices.Equal(u.seen, want) {
		t.Errorf("the API saw %q, want %q", u.seen, want)
	}
}

const key = "zoo-key-0123456789"

// service returns the zoo as served by u, with a key.
func (u *upstream) service(t testing.TB, name string) api.Service {
	service := parsed(t, cmp.Or(name, "api"), zoo)
	service.Settings.BaseURL = u.url
	service.Settings.Headers = []string{"X-Key: " + key}
	return service
}

func parsed(t testing.TB, name, text string) api.Service {
	return api.Service{Settings: config.API{Name: name}, Spec: spectest.Parse(t, text)}
}

// options are those of the toolset, and the settings that a test gives to every service.
type options struct {
	api.Options
	Mode      config.Mode
	Prefix    string
	Transform sandbox.Transform
}

// A client uses a toolset as one caller would.
type client struct {
	*api.Toolset
	t       testing.TB
	request tool.Request
}

func serve(t testing.TB, opts options, services ...api.Service) client {
	t.Helper()
	services = slices.Clone(services)
	for i := range services {
		services[i].Settings.Mode = opts.Mode
		services[i].Settings.Prefix = opts.Prefix
		services[i].Transform = opts.Transform
	}
	toolset, err := api.New(services, opts.Options)
	fixture.Check(t, err)
	return client{toolset, t, tool.Request{Caller: "ann", Budget: tool.DefaultBudget}}
}

func (c client) names() string {
	var names []string
	for _, t := range c.Set().Tools {
		names = append(names, t.Name)
	}
	return strings.Join(names, " ")
}

func (c client) tool(name string) tool.Tool {
	c.t.Helper()
	found, ok := tool.Named(c.Set().Tools, name)
	if !ok {
		c.t.Fatalf("no tool %s among %s", name, c.names())
	}
	return found
}

func (c client) call(name, arguments string) tool.Result {
	c.t.Helper()
	return c.tool(name).Call(tool.WithRequest(context.Background(), c.request), jsontext.Value(arguments))
}

// field returns a member of a result, which must be well-formed.
func (c client) field(result tool.Result, pointer string) tree.Node {
	c.t.Helper()
	doc, err := tree.ParseJSON("result", []byte(result.Text))
	if err != nil {
		c.t.Fatalf("%v in %.2000s", err, result.Text)
	}
	return doc.Root().At(pointer)
}

// query runs query_result on a result's handle.
func (c client) query(result tool.Result, selection string) tool.Result {
	c.t.Helper()
	return c.call("query_result", `{"handle":"`+c.field(result, "/handle").Text()+`","select":"`+selection+`"}`)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %.2000s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("%q is in %.2000s", word, text)
		}
	}
}
