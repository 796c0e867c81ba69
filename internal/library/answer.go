package library

import (
	"context"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/tool"
)

// Answer returns the text that write produces, after a warning if any of the library's sources is stale.
// The budget that write sees leaves room for that warning.
func (l *Library) Answer(ctx context.Context, write func(context.Context) (string, error)) (tool.Result, error) {
	warning := l.Notice()
	if warning != "" {
		warning = "warning: " + warning
	}
	return answerAfter(ctx, warning, write)
}

func answerAfter(ctx context.Context, warnings string, write func(context.Context) (string, error)) (tool.Result, error) {
	if warnings == "" {
		text, err := write(ctx)
		return tool.Text(text), err
	}
	warnings += "\n"
	request := tool.RequestFrom(ctx)
	request.Budget = max(request.Budget-tool.Budget(len(warnings)), request.Budget/2)
	text, err := write(tool.WithRequest(ctx, request))
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s%w", warnings, err)
	}
	return tool.Text(warnings + text), nil
}

// Warnings writes the first few problems as lines for the end of an answer, and counts the rest.
func Warnings(problems []error) string {
	const shown = 5
	var lines []string
	for _, problem := range problems[:min(len(problems), shown)] {
		lines = append(lines, "warning: "+problem.Error())
	}
	if len(problems) > shown {
		lines = append(lines, fmt.Sprintf("warning: and %d more", len(problems)-shown))
	}
	return strings.Join(lines, "\n")
}
