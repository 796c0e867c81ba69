package data

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/tool"
)

// workerKind names the processes in which the tools read files, so that their limits are true bounds.
const workerKind = "data"

func init() { worker.Serve(workerKind, 16<<20, serve) }

// A job is one call of a tool as its worker gets it. The body of that message has the tool's input.
type job struct {
	Tool string
	// Files says where the files that the input names are.
	Files  map[string]location
	Budget tool.Budget
	// Stale is the notice that the library is an earlier copy.
	Stale string
	// Implicit says that the user has not picked the folders, which may then hold credentials.
	Implicit bool

	// sequences are the files that have turned out to hold several values.
	sequences []string
}

// run finds the files, and has a worker answer.
func (t toolset) run(ctx context.Context, lib *library.Library, name string, input any, files ...string) (string, error) {
	j := job{Tool: name, Files: map[string]location{}, Budget: tool.RequestFrom(ctx).Budget, Stale: lib.Notice(), Implicit: t.implicit}
	for _, file := range files {
		found, err := locate(ctx, lib, file)
		if err != nil {
			return "", fmt.Errorf("%s: %w", file, err)
		}
		j.Files[file] = found
	}
	limits := t.limits
	if name == diffTool {
		limits.Time *= diffPasses
	}
	answer, err := t.pool.Run(ctx, worker.Job{Subject: "the query", Limits: limits, Input: worker.NewMessage(j, rawjson.MustMarshal(input))})
	switch {
	case errors.Is(err, worker.ErrMemory):
		return "", fmt.Errorf("%s: %w (--data-memory-mb); begin expr with a path such as $.items[*] so that it streams, narrow "+
			"the items first, as in map(.city) | unique, and use json_stat for sums and for groups that are not too many", files[0], err)
	case errors.Is(err, worker.ErrTime):
		return "", fmt.Errorf("%s: %w (--data-timeout)", files[0], err)
	}
	return string(answer.Body), err
}

func serve(m worker.Message, _ *worker.Parent) (worker.Message, error) {
	var j job
	if err := m.Decode(&j); err != nil {
		return worker.Message{}, err
	}
	for {
		answer, err := j.answer(m.Body)
		several, startsAgain := errors.AsType[sequenceError](err)
		if !startsAgain {
			return answer, err
		}
		j.sequences = append(j.sequences, several.file)
	}
}

func (j job) answer(input []byte) (worker.Message, error) {
	switch j.Tool {
	case schemaTool:
		return answerWith(j.schema, input)
	case queryTool:
		return answerWith(j.query, input)
	case statTool:
		return answerWith(j.stat, input)
	default:
		return answerWith(j.diff, input)
	}
}

func answerWith[In any](answer func(In) (string, error), input []byte) (worker.Message, error) {
	var in In
	if err := json.Unmarshal(input, &in); err != nil {
		return worker.Message{}, err
	}
	text, err := answer(in)
	return worker.Message{Body: []byte(text)}, err
}
