// Package tool describes a tool as a value: its name, hints, input and handler, its answer and the
// size budget. It knows no transport.
//
// [Tool.Invoke] runs a tool and returns its typed [Answer], which the command line presents in its
// own way. [Tool.Call] also presents it as the text that a model reads.
package tool

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// A Tool is one thing that a model or a person can call. [New] builds one from an input struct.
type Tool struct {
	Name string
	// Title is what a client shows to people. An empty one is listed as [TitleOf] the name.
	Title       string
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
type Handler func(ctx context.Context, arguments jsontext.Value) (Answer, error)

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

// Invoke runs the tool.
func (t Tool) Invoke(ctx context.Context, arguments jsontext.Value) (Answer, error) {
	if len(arguments) == 0 || arguments.Kind() == 'n' {
		arguments = jsontext.Value("{}")
	}
	return t.Run(ctx, arguments)
}

// Call runs the tool and presents its answer or its error. Text that is still over the budget is cut.
func (t Tool) Call(ctx context.Context, arguments jsontext.Value) Result {
	request := RequestFrom(ctx)
	answer, err := t.Invoke(ctx, arguments)
	if err != nil {
		answer = Result{IsError: true, Text: err.Error()}
	}
	result := answer.Present(request)
	if !request.Budget.Fits(result.Structured) {
		result.Structured = ""
	}
	if !request.Budget.Fits(result.Text) {
		result.Text = request.Budget.cut(result.Text)
	}
	return result
}
