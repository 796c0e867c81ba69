package explore

import (
	"context"
	_ "embed"
	"strings"

	"github.com/apishelf/apishelf/internal/notation"
	"github.com/apishelf/apishelf/internal/tool"
)

var (
	//go:embed guide.md
	guide string
	//go:embed instructions.txt
	instructions string
)

func (e *explorer) usageGuide() tool.Tool {
	def := e.define("usage_guide", "How to use these tools: the workflow, ways to save tokens, the notation of answers, and example calls.")
	def.Hints.OpenWorld = false
	return tool.New(def, func(ctx context.Context, in format) (tool.Result, error) {
		text := e.prefixed(strings.TrimSpace(guide))
		return tool.Text(notation.Write(e.output(ctx, in, ""), struct {
			Guide string `json:"guide"`
		}{text}, func() string { return text })), nil
	})
}
