// Package scripts has read_script and run_script, which make many calls in one turn. The code runs in a
// worker process. This package makes each of its calls, and keeps it to the writes that were declared.
package scripts

import (
	"context"
	"log/slog"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/sandbox/script"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// Options configure both tools.
type Options struct {
	config.Scripts
	// Workers is how many scripts may run at once.
	Workers int
	// Logger gets the cause of a panic.
	Logger *slog.Logger
	// Console, if set, gets each line that a script logs as it comes, in place of the answer.
	Console func(line string)
}

type input struct {
	Code   string         `json:"code" required:"true"`
	Writes jsontext.Value `json:"writes" doc:"Most calls of each endpoint that writes: {\"DELETE /pets/{id}\":20}"`
}

const howToWrite = "Run JavaScript that makes many calls, as an async function's body: " +
	`const {status,headers,body}=await api.call("GET /pets",{query,pagination:{enabled:true}}); return body.length. ` +
	"That gets all pages. Non-2xx throws. Has Promise.all, sleep(ms), api.result(handle)."

// Tools returns a function that makes the script tool for a gateway. All those tools share one pool of workers.
func Tools(opts Options) func(api.Gateway) tool.Tool {
	runner := script.NewRunner(opts.Workers)
	return func(g api.Gateway) tool.Tool {
		def := tool.Definition{
			Name: g.Name, Description: howToWrite + " Only reads.", Omit: []string{"writes"},
			Hints: tool.Hints{ReadOnly: true, Idempotent: true, OpenWorld: true},
		}
		if g.MayWrite {
			def = tool.Definition{Name: g.Name, Description: howToWrite, Hints: tool.Hints{Destructive: true, OpenWorld: true}}
		}
		if g.MayWrite && g.Reader != "" {
			def.Description = "As " + g.Reader + ", and may send the declared writes."
		}
		return tool.New(def, func(ctx context.Context, in input) (*Answer, error) {
			r := &run{Options: opts, gateway: g, request: tool.RequestFrom(ctx), hints: hints{}}
			if err := r.declare(in.Writes); err != nil {
				return nil, err
			}
			return r.execute(ctx, runner, in.Code), nil
		})
	}
}
