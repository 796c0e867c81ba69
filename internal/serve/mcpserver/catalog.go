package mcpserver

import (
	"encoding/base64"
	"fmt"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/tool"
)

// privateScope keeps shared caches from showing an answer to someone whom the
// server has not admitted.
const privateScope = "private"

// A catalog is the checked, immutable description of one [tool.Set].
type catalog struct {
	instructions string
	tools        []*mcp.Tool
	position     map[string]int // of each name in tools
	resources    map[string]bool
}

// newCatalog refuses what the SDK would silently replace or panic on.
func newCatalog(set tool.Set) (*catalog, error) {
	c := &catalog{
		instructions: set.Instructions,
		tools:        make([]*mcp.Tool, len(set.Tools)),
		position:     make(map[string]int, len(set.Tools)),
		resources:    make(map[string]bool, len(set.Resources)),
	}
	for i, t := range set.Tools {
		if c.has(t.Name) {
			return nil, fmt.Errorf("two tools are named %q", t.Name)
		}
		var schema struct {
			Type string `json:"type"`
		}
		if err := json.Unmarshal(t.Input, &schema, jsontext.AllowDuplicateNames(true)); err != nil || schema.Type != "object" {
			return nil, fmt.Errorf("tool %q: the input schema is not that of an object", t.Name)
		}
		c.position[t.Name] = i
		if t.Title == "" {
			t.Title = tool.TitleOf(t.Name)
		}
		c.tools[i] = &mcp.Tool{Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: t.Input, Annotations: annotations(t.Hints)}
	}
	for _, r := range set.Resources {
		if _, err := url.Parse(r.URI); err != nil {
			return nil, fmt.Errorf("resource %q: %w", r.Name, err)
		}
		if c.resources[r.URI] {
			return nil, fmt.Errorf("two resources have the URI %s", r.URI)
		}
		c.resources[r.URI] = true
	}
	return c, nil
}

// annotations leaves out destructiveHint where the protocol gives it no
// meaning, since models pay for every word of a tool list.
func annotations(hints tool.Hints) *mcp.ToolAnnotations {
	a := &mcp.ToolAnnotations{ReadOnlyHint: hints.ReadOnly, IdempotentHint: hints.Idempotent, OpenWorldHint: &hints.OpenWorld}
	if !hints.ReadOnly {
		a.DestructiveHint = &hints.Destructive
	}
	return a
}

func (c *catalog) has(name string) bool {
	_, ok := c.position[name]
	return ok
}

func (c *catalog) names() []string {
	names := make([]string, len(c.tools))
	for i, t := range c.tools {
		names[i] = t.Name
	}
	return names
}

// page answers tools/list. A cursor names the next tool, so it holds on
// another replica, and across a swap that keeps that tool.
func (c *catalog) page(params *mcp.ListToolsParams, size int) (mcp.Result, error) {
	rest := c.tools
	if params != nil && params.Cursor != "" {
		name, err := base64.RawURLEncoding.DecodeString(params.Cursor)
		if err != nil || !c.has(string(name)) {
			return nil, invalidParams("the cursor is not from this tool list; list again without one")
		}
		rest = rest[c.position[string(name)]:]
	}
	page := &mcp.ListToolsResult{Tools: rest, Cacheable: mcp.Cacheable{CacheScope: privateScope}}
	if len(rest) > size {
		page.Tools = rest[:size]
		page.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(rest[size].Name))
	}
	return page, nil
}
