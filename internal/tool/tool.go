// Package tool describes a tool as a value: its name, hints, input and handler, its result and the
// size budget. It knows no transport: MCP, the command line and the console all use [Tool.Call].
package tool

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/go-json-experiment/json/jsontext"
)

// A Tool is one thing that a model or a person can call. [New] builds one from an input struct.
type Tool struct {
	Name        string
	Description string
	Hints       Hints
	// Input is the JSON Schema of the arguments, as advertised. Run does its own checking.
	Input jsontext.Value
	Run   Handler
}

// Named returns the tool that has a name.
func Named(tools []Tool, name string) (Tool, bool) {
	for _, t := range tools {
		if t.Name == name {
			return t, true
		}
	}
	return Tool{}, false
}

// A Handler runs a tool on a JSON object of arguments. Its error reaches the caller as a tool error.
type Handler func(ctx context.Context, arguments jsontext.Value) (Result, error)

// Hints tell a client what calling a tool may do.
type Hints struct {
	ReadOnly    bool
	Destructive bool
	Idempotent  bool
	// OpenWorld marks a tool that reaches other systems.
	OpenWorld bool
}

// A Set is everything that one server offers, in the order in which it is listed.
type Set struct {
	// Instructions teach a model how the tools work together.
	Instructions string
	Tools        []Tool
	Resources    []Resource
}

// A Resource is a read-only document that is rendered when a client asks for it.
type Resource struct {
	URI         string
	Name        string
	Description string
	MIMEType    string
	Read        func(ctx context.Context) (string, error)
}

// Call runs the tool. An error or a panic becomes an error result, and text that the handler left
// over the budget is cut.
func (t Tool) Call(ctx context.Context, arguments jsontext.Value) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.ErrorContext(ctx, "tool panicked", "tool", t.Name, "cause", cause, "stack", string(debug.Stack()))
			result = Result{IsError: true, Text: fmt.Sprintf("%s failed on an internal error: %v", t.Name, cause)}
		}
	}()
	if len(arguments) == 0 || arguments.Kind() == 'n' {
		arguments = jsontext.Value("{}")
	}
	result, err := t.Run(ctx, arguments)
	if err != nil {
		result = Result{IsError: true, Text: err.Error(), Exchange: result.Exchange}
	}
	if budget := RequestFrom(ctx).Budget; !budget.Fits(result.Text) {
		result.Text, result.Structured = budget.cut(result.Text), false
	}
	return result
}
