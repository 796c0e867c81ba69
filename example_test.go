package apishelf_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf"
)

// Two APIs share one server, each under its own prefix.
func Example() {
	ctx := context.Background()
	server := mcp.NewServer(&mcp.Implementation{Name: "shops", Version: "1.0"}, nil)
	spec, err := apishelf.Load(ctx, "testdata/petstore.yaml", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, opts := range []apishelf.Options{
		{Prefix: "live", Policy: apishelf.Policy{ReadOnly: true}},
		{Prefix: "staging", BaseURL: "https://staging.example.com/v1"},
	} {
		tools, err := spec.Toolset(opts)
		if err != nil {
			log.Fatal(err)
		}
		if err := tools.Register(ctx, server); err != nil {
			log.Fatal(err)
		}
	}

	// A real program would now call server.Run(ctx, &mcp.StdioTransport{}).
	session := connect(ctx, server)
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			break
		}
		fmt.Println(tool.Name)
	}
	// Output:
	// live_getInventory
	// live_listPets
	// live_query_result
	// staging_createPet
	// staging_getInventory
	// staging_listPets
	// staging_query_result
}

func ExampleToolset_Tools() {
	spec, err := apishelf.Load(context.Background(), "testdata/petstore.yaml", nil)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := spec.Toolset(apishelf.Options{Prefix: "shop", Policy: apishelf.Policy{Tags: []string{"pets"}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, tool := range tools.Tools() {
		if op := tool.Operation; op != nil {
			fmt.Println(tool.Name, op.Method, op.Path, op.Tags)
		}
	}
	// Output:
	// shop_listPets GET /pets [pets]
	// shop_createPet POST /pets [pets]
}

func ExampleSpec_Diagnostics() {
	spec, err := apishelf.Parse("pets.yaml", []byte(`openapi: 3.1.0
info: {title: Pets, version: "1"}
paths:
  /pets: {$ref: "#/components/pathItems/Pets"}
`))
	if err != nil {
		log.Fatal(err)
	}
	first := spec.Diagnostics()[0]
	fmt.Println(first.Place, first.Severity, first.Code)
	// Output: pets.yaml:4 error dangling-reference
}

// Middleware puts the tenant into the call's context, where the editor finds it.
func ExampleOptions_editRequest() {
	type tenantKey struct{}
	ctx := context.Background()
	spec, err := apishelf.Load(ctx, "testdata/petstore.yaml", nil)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := spec.Toolset(apishelf.Options{
		BaseURL:    "https://pets.example.com",
		HTTPClient: printer{},
		EditRequest: func(ctx context.Context, req *http.Request) error {
			req.Header.Set("X-Tenant", ctx.Value(tenantKey{}).(string))
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1.0"}, nil)
	if err := tools.Register(ctx, server); err != nil {
		log.Fatal(err)
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			// Over HTTP, req.GetExtra() has the caller's headers and token.
			return next(context.WithValue(ctx, tenantKey{}, "acme"), method, req)
		}
	})

	session := connect(ctx, server)
	defer session.Close()
	_, _ = session.CallTool(ctx, &mcp.CallToolParams{Name: "listPets"})
	// Output: /pets for acme
}

// A printer is an HTTP client that shows each request instead of sending it.
type printer struct{}

func (printer) Do(req *http.Request) (*http.Response, error) {
	fmt.Println(req.URL.Path, "for", req.Header.Get("X-Tenant"))
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody, Request: req}, nil
}

// connect returns a client of server within this process.
func connect(ctx context.Context, server *mcp.Server) *mcp.ClientSession {
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client", Version: "1.0"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	return session
}
