package script

import (
	"strconv"
	"strings"

	"github.com/grafana/sobek"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	longestMessage   = 4000
	longestErrorBody = 2000

	whatThereIs = `a script has no network, file, environment or import. It has await api.call("GET /path", {query, body}), ` +
		"api.result(handle), sleep(ms), console.log, btoa, atob, URL and URLSearchParams"
)

// newFailure returns the error for a request that failed. Its stack names the line that made the request.
func (l *loop) newFailure(response Response, line int) *sobek.Object {
	failure := l.NewError(response.Error)
	_ = l.Try(func() {
		_ = failure.Set("stack", "at "+fileName+":"+strconv.Itoa(line)+":") // This fails only if the script has tampered with Error.
		if response.Members == nil {
			return
		}
		for name, value := range rawjson.Children(response.Members) {
			_ = failure.Set(string(rawjson.Unquote(name)), l.FromJSON(value))
		}
		_ = failure.Set("body", l.FromJSON(response.Body))
	})
	return failure
}

// describe says what a script threw, and what to write instead where that is known.
func (l *loop) describe(thrown sobek.Value) *Error {
	e := &Error{Message: "the script threw a value that cannot be shown"}
	// Looking at the value may run the script's own code.
	_ = l.Try(func() {
		e.Message = prose.HeadBytes(strings.TrimPrefix(l.Print(thrown), "Error: "), longestMessage)
		object, ok := thrown.(*sobek.Object)
		if !ok || object.ClassName() != "Error" {
			return
		}
		e.Line = lineInStack(object.Get("stack"))
		if status := object.Get("status"); status != nil && object.Get("body") != nil {
			e.Status = int(status.ToInteger())
			body, _ := l.ToJSON(object.Get("body"), nil) // The message and the status will do without it.
			e.Body, _ = rawjson.Preview(rawjson.EscapeNotes(body), longestErrorBody)
		}
	})
	switch {
	case strings.HasPrefix(e.Message, "ReferenceError") && strings.HasSuffix(e.Message, "is not defined"):
		e.Message += "; " + whatThereIs
	case strings.Contains(e.Message, "Cannot mix BigInt"):
		e.Message += "; an integer past 2^53 is a BigInt, so use BigInt(x) on the other operand"
	}
	return e
}

// lineInStack returns the script's innermost line in the text of a stack, or 0.
func lineInStack(stack sobek.Value) int {
	if stack == nil {
		return 0
	}
	for frame := range strings.Lines(stack.String()) {
		if _, place, ok := strings.Cut(frame, fileName+":"); ok && strings.HasPrefix(strings.TrimSpace(frame), "at ") {
			number, _, _ := strings.Cut(place, ":")
			line, _ := strconv.Atoi(number)
			return line
		}
	}
	return 0
}

// currentLine returns the line of the script that is running.
func (l *loop) currentLine() int {
	const depth = 4
	var frames [depth]sobek.StackFrame
	return lineOf(l.CaptureCallStack(depth, frames[:0]))
}

func lineOf(stack []sobek.StackFrame) int {
	for _, frame := range stack {
		if frame.SrcName() == fileName {
			return frame.Position().Line
		}
	}
	return 0
}
