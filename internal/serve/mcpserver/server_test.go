package mcpserver_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/tool"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // The panics here are deliberate.
	os.Exit(m.Run())
}

func newTool(name string, run tool.Handler) tool.Tool {
	return tool.Tool{Name: name, Input: jsontext.Value(`{"type":"object"}`), Run: run}
}

func echo(name string) tool.Tool {
	return newTool(name, func(_ context.Context, arguments jsontext.Value) (tool.Answer, error) {
		return tool.Result{Text: string(arguments), Structured: string(arguments)}, nil
	})
}

func resource(uri, text string) tool.Resource {
	return tool.Resource{URI: uri, Name: uri, Read: func(context.Context) (string, error) { return text, nil }}
}

// connect serves standard I/O to a client of the SDK.
func connect(t *testing.T, server *mcpserver.Server, revision string, opts *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(server.ServeStdio(t.Context(), serverIn, serverOut)) }()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, opts)
	session := fixture.Must(client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut},
		&mcp.ClientSessionOptions{ProtocolVersion: revision}))
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func eachRevision(t *testing.T, test func(t *testing.T, revision string)) {
	for _, revision := range mcp.SupportedProtocolVersions() {
		t.Run(revision, func(t *testing.T) { test(t, revision) })
	}
}

func toolNames(t *testing.T, session *mcp.ClientSession) (names []string) {
	for listed, err := range session.Tools(t.Context(), nil) {
		names = append(names, fixture.Must(listed, err).Name)
	}
	return names
}

func TestEveryToolIsListedWithATitle(t *testing.T) {
	titled := echo("listPets")
	titled.Title = "All the pets"
	server := fixture.Must(mcpserver.New(tool.Set{Tools: []tool.Tool{titled, echo("get_api_type")}}, mcpserver.Options{}))
	listed := fixture.Must(connect(t, server, "", nil).ListTools(t.Context(), nil)).Tools
	if listed[0].Title != "All the pets" || listed[1].Title != "Get API type" {
		t.Errorf("titles: %q and %q", listed[0].Title, listed[1].Title)
	}
}

func TestListsInOrderAndSwapsWhole(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		server := fixture.Must(mcpserver.New(tool.Set{
			Instructions: "old", Tools: []tool.Tool{echo("zebra"), echo("ant"), echo("moth")},
			Resources: []tool.Resource{resource("test://old", "old")},
		}, mcpserver.Options{Protocol: config.Protocol{PageSize: 2}}))
		changed := make(chan struct{}, 10)
		session := connect(t, server, revision, &mcp.ClientOptions{
			ToolListChangedHandler:     func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
			ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) { changed <- struct{}{} },
		})
		if got := session.InitializeResult(); got.ProtocolVersion != revision || got.Instructions != "old" {
			t.Errorf("handshake: %+v", got)
		}
		if page := fixture.Must(session.ListTools(t.Context(), nil)); len(page.Tools) != 2 || page.CacheScope != "private" {
			t.Errorf("first page: %+v", page)
		}
		if got := toolNames(t, session); !slices.Equal(got, []string{"zebra", "ant", "moth"}) {
			t.Errorf("tools: %v", got)
		}

		if err := server.Swap(tool.Set{Tools: []tool.Tool{echo("twin"), echo("twin")}}); err == nil {
			t.Error("a repeated name was accepted")
		}
		next := tool.Set{Instructions: "new", Tools: []tool.Tool{echo("moth"), echo("bee")}, Resources: []tool.Resource{resource("test://new", "new")}}
		fixture.Check(t, server.Swap(next))
		<-changed
		<-changed
		if got := toolNames(t, session); !slices.Equal(got, []string{"moth", "bee"}) {
			t.Errorf("tools after the swap: %v", got)
		}
		if got := fixture.Must(session.ListResources(t.Context(), nil)); len(got.Resources) != 1 || got.CacheScope != "private" {
			t.Errorf("resources after the swap: %+v", got)
		}
		if got := fixture.Must(session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "test://new"})); got.Contents[0].Text != "new" {
			t.Errorf("resource: %+v", got.Contents[0])
		}
		if got := connect(t, server, revision, nil).InitializeResult().Instructions; got != "new" {
			t.Errorf("instructions after the swap: %q", got)
		}
	})
}

func TestSubscribersHearOfASwap(t *testing.T) {
	set := tool.Set{Resources: []tool.Resource{resource("test://spec", "text")}}
	server := fixture.Must(mcpserver.New(set, mcpserver.Options{}))
	updated := make(chan string, 1)
	session := connect(t, server, "2025-11-25", &mcp.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { updated <- r.Params.URI },
	})
	fixture.Check(t, errors.Join(session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "test://spec"}), server.Swap(set)))
	if got := <-updated; got != "test://spec" {
		t.Errorf("got %q", got)
	}
}

func TestProgressLogAndCancellation(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		events := make(chan string, 10)
		wait := newTool("wait", func(ctx context.Context, _ jsontext.Value) (tool.Answer, error) {
			request := tool.RequestFrom(ctx)
			request.Log.Debug("too fine")
			request.Log.With("attempt", 2).Warn("retrying")
			request.Progress(1, 4, "budget "+fmt.Sprint(request.Budget))
			<-ctx.Done()
			events <- "cancelled"
			return nil, ctx.Err()
		})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		session := connect(t, fixture.Must(mcpserver.New(tool.Set{Tools: []tool.Tool{wait}}, mcpserver.Options{})), revision, &mcp.ClientOptions{
			LoggingMessageHandler: func(_ context.Context, r *mcp.LoggingMessageRequest) { //nolint:staticcheck // Still served.
				data := r.Params.Data.(map[string]any)
				events <- fmt.Sprint(r.Params.Level, " ", data["msg"], " ", data["attempt"])
			},
			ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
				events <- fmt.Sprint(r.Params.Progress, "/", r.Params.Total, " ", r.Params.Message)
				cancel()
			},
		})
		meta := mcp.Meta{"progressToken": "p", mcp.MetaKeyLogLevel: "info"} //nolint:staticcheck // Still served.
		if revision < mcpserver.SessionlessRevision {
			_ = session.SetLoggingLevel(ctx, &mcp.SetLoggingLevelParams{Level: "info"}) //nolint:staticcheck // Still served.
		}
		if _, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "wait", Meta: meta}); !errors.Is(err, context.Canceled) {
			t.Errorf("the call ended with %v", err)
		}
		for _, want := range []string{"warning retrying 2", "1/4 budget 40000", "cancelled"} {
			if got := <-events; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}

func TestRegisterNeverReplaces(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "theirs"}, &mcp.ServerOptions{PageSize: 1})
	mcp.AddTool(server, &mcp.Tool{Name: "theirs"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, nil, nil
	})
	first := tool.Set{Tools: []tool.Tool{echo("ours")}, Resources: []tool.Resource{resource("test://a", "a")}}
	fixture.Check(t, mcpserver.Register(t.Context(), server, first, mcpserver.Options{}))
	badHeader, notObject := echo("header"), echo("array")
	badHeader.Input = jsontext.Value(`{"type":"object","properties":{"a":{"type":"object","x-mcp-header":"a b"}}}`)
	notObject.Input = jsontext.Value(`{"type":"array"}`)
	for want, set := range map[string]tool.Set{
		`"theirs"`:     {Tools: []tool.Tool{echo("fresh"), echo("theirs")}},
		`"ours"`:       {Tools: []tool.Tool{echo("fresh"), echo("ours")}},
		"test://a":     {Tools: []tool.Tool{echo("fresh")}, Resources: first.Resources},
		"a b":          {Resources: []tool.Resource{resource("test://a b/spec", "")}},
		"x-mcp-header": {Tools: []tool.Tool{echo("fresh"), badHeader}},
		"an object":    {Tools: []tool.Tool{echo("fresh"), notObject}},
	} {
		if err := mcpserver.Register(t.Context(), server, set, mcpserver.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	fixture.Must(server.Connect(t.Context(), serverEnd, nil))
	session := fixture.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil))
	defer session.Close()
	if got := toolNames(t, session); !slices.Equal(got, []string{"ours", "theirs"}) {
		t.Errorf("tools: %v", got)
	}
	result := fixture.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ours", Arguments: jsontext.Value(`{"id":9007199254740993}`)}))
	if got := result.Content[0].(*mcp.TextContent).Text; got != `{"id":9007199254740993}` {
		t.Errorf("result: %s", got)
	}
}
