// Package transform runs a user's JavaScript module on each response body, in a worker process.
//
// The module gets no files, network, timers or imports, and a new runtime for every response, so
// nothing passes from one call or caller to the next.
package transform

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/sandbox"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// Options configure a Module. All but Logger are required.
type Options struct {
	// Pool comes from [NewPool], and may serve several modules.
	Pool   *worker.Pool
	Limits worker.Limits
	// Logger gets what the module writes to its console, and the errors that a caller may not see.
	Logger *slog.Logger
}

// NewPool returns a pool of at most so many workers.
func NewPool(workers int) *worker.Pool { return worker.NewPool(workerKind, workers) }

// A Module is a transform that has been checked. It is safe for concurrent use.
type Module struct {
	opts   Options
	job    job
	source []byte
}

// commonJS matches the error of a module that was written for Node's require.
var commonJS = lazy.Regexp(`\b(module|exports|require) is not defined`)

// Load reads the ES module in a file and runs its top level once, so that a mistake shows at start-up.
func Load(ctx context.Context, path string, opts Options) (*Module, error) {
	opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	source, err := textfile.ReadFile(path, textfile.ReadText)
	m := &Module{opts: opts, job: job{Name: filepath.Base(path), Digest: sha256.Sum256(source)}, source: source}
	if err == nil {
		_, err = m.run(ctx, nil)
	}
	if err != nil && commonJS().MatchString(err.Error()) {
		err = fmt.Errorf("%w; it must be an ES module, so write export default, and bundle what it requires into it", err)
	}
	if err != nil {
		return nil, fmt.Errorf("--response-transform %s: %w", path, err)
	}
	return m, nil
}

// Apply is a [sandbox.Transform]: it returns what the module's default export makes of a response.
func (m *Module) Apply(ctx context.Context, in sandbox.TransformInput) (jsontext.Value, error) {
	encoded, err := rawjson.Marshal(in)
	if err != nil {
		return nil, err
	}
	body, err := m.run(ctx, encoded)
	if body == nil && err == nil && in.Response.Body != nil {
		return nil, errors.New("it returned nothing; return response.body to leave a response as it is")
	}
	return body, err
}

func (m *Module) run(ctx context.Context, input []byte) (jsontext.Value, error) {
	result, err := m.opts.Pool.Run(ctx, worker.Job{Subject: "it", Limits: m.opts.Limits, Input: worker.NewMessage(m.job, input), Listen: m.listen})
	switch {
	case errors.Is(err, worker.ErrTime):
		return nil, fmt.Errorf("%w (--transform-timeout-ms)", err)
	case errors.Is(err, worker.ErrMemory):
		return nil, fmt.Errorf("%w (--transform-memory-mb)", err)
	}
	return result.Body, err
}

func (m *Module) listen(message worker.Message, reply func(worker.Message)) {
	var n note
	_ = message.Decode(&n) // The worker is this same program.
	switch {
	case n.NeedsSource:
		reply(worker.Message{Body: m.source})
	case n.Error != "":
		m.opts.Logger.Warn("response transform", "error", n.Error)
	default:
		m.opts.Logger.Info("response transform", "console", n.Console)
	}
}
