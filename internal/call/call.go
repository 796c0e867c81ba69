package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

// ErrInvalid is wrapped by the error for arguments that were refused before anything was sent.
var ErrInvalid = errors.New("invalid arguments")

// RefuseArgument returns the error for a call that one argument rules out.
func RefuseArgument(op *spec.Operation, name string, cause error) error {
	return fmt.Errorf("%w for %s; nothing was sent:\n- %s: %w", ErrInvalid, op, name, cause)
}

// ErrNotApplied is wrapped by each error of [Client.Call] that is sure to have changed nothing.
var ErrNotApplied = errors.New("not applied")

// An Input is one call.
type Input struct {
	// Match holds the operation, and any values that a filled-in endpoint gave it.
	spec.Match
	// Arguments is the tool's whole object of arguments. The call reads path, query, header, cookie,
	// body, pagination, save_as, stream and unchecked, and takes each as JSON text too.
	Arguments tree.Node
	// Others name the further arguments that the tool has, such as select. Any other is an error.
	Others []string
	// Selects says that the caller sees only a selection of the body, and so may miss fields such as has_more.
	Selects bool
	// Selector names in hints what makes that selection, if it is not select.
	Selector string
	// Transforms says that no body may reach the caller, or a file, before a transform has seen it.
	Transforms bool
	// MaxPages, if set, replaces the default for a pagination argument that has no maxPages.
	MaxPages int
	// NoRetries reports the first failure, whatever the settings say.
	NoRetries bool
	// BeforeSend, if set, is the last check of each request, retries and pages included. It is given the call's
	// filled-in path and query, without secrets, and the number of the page, from 1.
	BeforeSend func(target string, page int) error
}

// A run is one call under way.
type run struct {
	*Client
	op      *spec.Operation
	caller  tool.Request
	plan    *auth.Plan
	secrets *auth.Secrets
	// jar has the caller's cookies, if those are kept.
	jar     *jar
	request *wire.Request
	paging  *paging.Options
	// base is the server's base URL, and first the URL of the call's first request.
	base, first *url.URL
	selects     bool
	selector    string
	transforms  bool
	noRetries   bool
	shell       Shell
	stream      streamBounds
	beforeSend  func(target string, page int) error
	// page counts the pages that have been asked for.
	page int
	// saveAs is the name to save the body under, or empty.
	saveAs string
	// uploads are the open files of the request's body, by the names that the arguments gave.
	uploads map[string]*os.File
	// lostBody says that the response's body could not be read.
	lostBody bool
	// notices counts the notifications of progress.
	notices int
	out     Outcome
}

// Call makes one call for the caller in ctx (see [tool.Request]). It fails only when there is no
// response to show, and the outcome then still counts the attempts. The error holds no secret.
// The caller must close the outcome's Download.
func (c *Client) Call(ctx context.Context, in Input) (Outcome, error) {
	started := time.Now()
	r := c.newRun(ctx, in)
	defer r.closeUploads()
	err := r.build(in)
	if err == nil {
		err = r.startDownload()
	}
	if err == nil {
		r.findShell(ctx)
		r.notifyStart(ctx)
		err = r.fetchAll(ctx)
	}
	r.judgeDownload()
	err = r.scrubError(err)
	r.scrubOutcome()
	r.notifyEnd(ctx, time.Since(started), err)
	return r.out, err
}

func (c *Client) newRun(ctx context.Context, in Input) *run {
	r := &run{
		Client: c, op: in.Operation, caller: tool.RequestFrom(ctx),
		selects: in.Selects, selector: cmp.Or(in.Selector, "select"), transforms: in.Transforms, noRetries: in.NoRetries, beforeSend: in.BeforeSend,
	}
	r.plan = c.planFor(r.op, r.caller.Forward)
	r.secrets = r.plan.Secrets
	if c.jars != nil && !strings.HasPrefix(r.caller.Caller, tool.AddressCaller) {
		r.jar = c.jars.of(r.caller.Caller)
	}
	return r
}

// build does everything that needs no network.
func (r *run) build(in Input) (err error) {
	if rule := r.hiddenBy(r.op); rule != "" {
		if rule != hiddenBySpec {
			rule = r.setting(rule)
		}
		return fmt.Errorf("%w: %s is ruled out by %s", errRefused, r.op, rule)
	}
	bounds, streamProblems := readStream(in.Arguments.Get("stream"))
	r.stream = bounds
	r.request = wire.Build(in.Match, in.Arguments, wire.Options{
		Others: append([]string{"pagination", "save_as", "stream", "unchecked"}, in.Others...), Supplied: r.supplies, Schemes: r.spec.Schemes,
		Accept: cmp.Or(r.streamType(), r.accept), ContentType: r.contentType, KeepSlashes: r.KeepSlashes, Open: r.openUpload,
	})
	r.readPaging(in.Arguments.Get("pagination"), in.MaxPages)
	r.saveAs = r.readSaveAs(in.Arguments.Get("save_as"))
	r.checkStream(streamProblems)
	if err := r.checkProblems(in.Arguments); err != nil {
		return err
	}
	r.out.Warnings = r.request.Problems
	if withheld := r.plan.Withheld(); withheld != "" {
		r.hint("%s", withheld)
	}
	if r.request.Choice != "" {
		r.hint("%s", r.request.Choice)
	}
	if len(r.request.Ignored) > 0 {
		r.hint("ignored %s, which this server sets itself", strings.Join(r.request.Ignored, ", "))
	}
	r.base, err = r.baseAmong(r.op.Servers)
	if err != nil {
		return err
	}
	r.first = joinURL(r.base, r.request.Path, r.request.Query)
	return nil
}

// hint adds a sentence for the caller, unless an earlier page has.
func (r *run) hint(format string, args ...any) {
	if hint := fmt.Sprintf(format, args...); !slices.Contains(r.out.Hints, hint) {
		r.out.Hints = append(r.out.Hints, hint)
	}
}
