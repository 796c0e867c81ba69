package call

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/apishelf/apishelf/internal/call/files"
	"github.com/apishelf/apishelf/internal/call/stream"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

// heldBytes is how much of a download is read into memory first. A body that ends there is decoded as any other,
// so it can still be shown if it cannot be saved.
const heldBytes = 2 << 20

// A Download is a body that save_as asked for. No file has its name until it is kept. It must be closed.
type Download struct {
	// Err says why it cannot be kept.
	Err error
	// HasUnmaskedText says that the file has a credential which the outcome's body masks. Only the shell gets one.
	HasUnmaskedText bool
	draft           *files.Draft
	// held is the body as it came, if it is not in the draft yet.
	held []byte
}

// Keep saves the file. It has another name than was asked for if that was taken meanwhile.
func (d *Download) Keep() (saved files.Saved, isRenamed bool, err error) {
	if _, err := d.draft.Write(d.held); err != nil {
		return saved, false, err
	}
	saved, err = d.draft.Keep()
	return saved, saved.File != d.draft.Path(), err
}

// reset drops what an earlier attempt has left.
func (d *Download) reset() error {
	d.held = nil
	return d.draft.Reset()
}

// Close removes what was written, unless it was kept. A nil Download may be closed.
func (d *Download) Close() {
	if d != nil {
		d.draft.Close()
	}
}

// readSaveAs returns the name to save under, or "".
func (r *run) readSaveAs(argument tree.Node) string {
	if argument.IsUnset() || string(argument.Raw()) == `""` {
		return ""
	}
	switch name := r.saveArgument(); {
	case argument.Kind() != '"':
		r.request.Refuse(name, `want a file's name, such as "report.csv"`)
	case !r.Folders.CanSave():
		r.request.Refuse(name, "this server saves no files, as it has no %s; leave that out and use select", r.setting("download-dir"))
	case r.paging != nil:
		r.request.Refuse(name, "saves one response as it came, and so cannot merge pages")
	}
	return argument.Text()
}

func (r *run) saveArgument() string { return r.caller.Audience.Say("save_as", "--output") }

// startDownload makes the draft before anything is sent, so that a bad name costs no request.
func (r *run) startDownload() error {
	if r.saveAs == "" {
		return nil
	}
	draft, err := r.Folders.Create(r.caller.Caller, r.saveAs)
	if err != nil {
		return RefuseArgument(r.op, r.saveArgument(), err)
	}
	r.out.Download = &Download{draft: draft}
	return nil
}

// saves reports whether the response goes to the download. With a transform, a stream does not, since the
// transform has to see its items.
func (a *attempt) saves() bool {
	return a.out.Download != nil && isSuccess(a.status) && (!a.transforms || a.streamFormat() == 0)
}

// save reads a body for the call's download.
func (a *attempt) save(ctx context.Context) error {
	download := a.out.Download
	head, err := io.ReadAll(io.LimitReader(&a.meter, heldBytes+1))
	switch {
	case err != nil:
		return err
	case len(head) <= heldBytes && a.transforms && a.holdsValues(ctx, head, nil):
		return a.follow(ctx, bytes.NewReader(head), stream.Values)
	case len(head) <= heldBytes:
		download.held = head
		return a.decodeBody(head)
	case a.transforms && !a.isBinary(head):
		return permanent{errors.New("it is text, which must pass this server's response transform, and too long for that; ask for less")}
	default:
		return a.copyTo(download.draft, head)
	}
}

// copyTo writes a body that starts with head. It gives up before it would write a credential for a model, which
// could read the file or upload it.
func (a *attempt) copyTo(w io.Writer, head []byte) error {
	secrets := &scanner{finds: a.secrets.AreIn, stops: a.caller.Audience == tool.Model}
	err := copyInBlocks(io.MultiWriter(secrets, w), a.replay(head))
	switch {
	case errors.Is(err, errFound):
		return permanent{errHoldsSecret}
	case err != nil && !errors.Is(err, a.meter.err):
		return permanent{err} // Writing failed.
	case err != nil:
		return err
	}
	mediaType := cmp.Or(a.mediaType(), spec.Essence(http.DetectContentType(head)))
	a.body = Body{Kind: Written, MediaType: mediaType, Size: a.meter.done, HoldsSecret: secrets.found}
	return nil
}

var errHoldsSecret = errors.New("it holds a credential of this server; the user can save it with 'apishelf call --output'")

// judgeDownload says whether the download may be kept. It must run after the body is scrubbed and before the headers
// are, so that Redacted tells of the body alone.
func (r *run) judgeDownload() {
	out := &r.out
	download := out.Download
	switch {
	case download == nil:
	case !isSuccess(out.Status):
		download.Err = fmt.Errorf("the status is %d", out.Status)
	case out.Stream != nil:
		download.Err = errors.New("a stream must pass this server's response transform")
	case out.Failed || r.lostBody:
		download.Err = errors.New("the response cannot be used")
	case r.op.Method == http.MethodHead || out.Status == http.StatusNoContent:
		download.Err = errors.New("the response has no body")
	case (out.Redacted || out.Body.HoldsSecret) && r.caller.Audience == tool.Model:
		download.Err = errHoldsSecret
	default:
		download.HasUnmaskedText = out.Redacted
	}
}
