// Package tooltest calls tools from tests.
package tooltest

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/tool"
)

// A Client calls tools as one caller.
type Client struct {
	testing.TB
	Tools   []tool.Tool
	Request tool.Request
}

// Call takes a tool's name and its arguments on one line. An error's text starts with "error: ".
func (c Client) Call(line string) string {
	c.Helper()
	name, arguments, _ := strings.Cut(line, " ")
	found, ok := tool.Named(c.Tools, name)
	if !ok {
		c.Fatalf("no tool %s", name)
	}
	result := found.Call(tool.WithRequest(c.Context(), c.Request), jsontext.Value(arguments))
	if result.IsError {
		return "error: " + result.Text
	}
	return result.Text
}

// Expect checks that the answer holds each text, or lacks it if it starts with "!".
func (c Client) Expect(line string, texts ...string) {
	c.Helper()
	got := c.Call(line)
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(got, text) == absent {
			c.Errorf("%s: want %q: %v, in\n%.1500s", line, text, !absent, got)
		}
	}
}
