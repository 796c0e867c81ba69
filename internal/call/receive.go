package call

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/call/stream"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// receive reads a response within the size limit.
func (a *attempt) receive(ctx context.Context, resp *http.Response) {
	defer resp.Body.Close()
	if a.OnResponse != nil {
		if err := a.OnResponse(ctx, resp); err != nil {
			a.status = resp.StatusCode
			a.err = fmt.Errorf("the response hook failed: %w", err)
			a.isPermanent = true
			return
		}
		defer resp.Body.Close() // The hook may have replaced it.
	}
	a.status = resp.StatusCode
	a.header = resp.Header
	a.err = a.read(ctx, resp)
	if errors.Is(a.err, errTooLarge) {
		a.err = permanent{a.tooLarge()}
	}
	_, a.isPermanent = errors.AsType[permanent](a.err)
}

// permanent marks an error in reading a body that a retry would meet too.
type permanent struct{ error }

// read consumes the body in the way that the call asks for.
func (a *attempt) read(ctx context.Context, resp *http.Response) error {
	if a.saves() {
		if err := a.out.Download.reset(); err != nil {
			return permanent{err}
		}
	}
	if a.op.Method == http.MethodHead || resp.Body == http.NoBody {
		return nil
	}
	content, err := decompressed(resp)
	if errors.Is(err, io.EOF) {
		return nil // An empty body may be labelled as compressed.
	} else if err != nil {
		return err
	}
	a.meter = meter{attempt: a, from: content, total: -1, limit: a.sizeLimit()}
	if content == resp.Body {
		a.meter.total = resp.ContentLength
	}
	defer a.meter.end()
	if a.stream.Seconds > 0 && isSuccess(a.status) {
		defer time.AfterFunc(a.streamDuration(), func() { a.cancel(errEnoughSeconds) }).Stop()
	}
	switch format := a.streamFormat(); {
	case format != 0 && !a.saves():
		return a.follow(ctx, &a.meter, format)
	case resp.ContentLength > a.meter.limit:
		return errTooLarge
	case a.saves():
		return a.save(ctx)
	default:
		return a.buffer(ctx)
	}
}

// buffer reads the body into memory, unless it turns out to be a stream, or long binary content for the shell.
func (a *attempt) buffer(ctx context.Context) error {
	body := bytes.NewBuffer(make([]byte, 0, min(max(a.meter.total, 0), a.MaxResponseBytes)+bytes.MinRead))
	cannotWait := a.shell.Print != nil && a.meter.total < 0 || a.asksForStream()
	if cannotWait && isSuccess(a.status) && spec.IsJSON(a.mediaType()) && a.hasSecondValue(body) {
		return a.follow(ctx, a.replay(body.Bytes()), stream.Values)
	}
	if a.shell.Pipe != nil && isSuccess(a.status) {
		_, err := body.ReadFrom(io.LimitReader(&a.meter, heldBytes))
		if err == nil && a.meter.err == nil && a.isBinary(body.Bytes()) {
			a.out.IsPrinted = true
			return a.copyTo(a.shell.Pipe, body.Bytes())
		}
	}
	_, err := body.ReadFrom(&a.meter)
	if err == nil {
		err = a.decodeBody(body.Bytes())
	} else {
		err = causeOf(ctx, err)
	}
	if a.body.Kind != JSON && a.body.Kind != Binary && a.holdsValues(ctx, body.Bytes(), err) {
		return a.follow(ctx, a.replay(body.Bytes()), stream.Values)
	}
	if a.body.Kind == Text {
		a.out.IsPrinted = false // It only started like JSON.
	}
	return err
}

func (a *attempt) mediaType() string { return spec.Essence(a.header.Get("Content-Type")) }

// isBinary reports whether a body that starts with head is text neither by its label nor by its content.
func (a *attempt) isBinary(head []byte) bool {
	if looksLikeText(head) {
		return false
	}
	body, _ := decode(a.header.Get("Content-Type"), head)
	return body.Kind == Binary
}

// decodeBody decodes a body. One that cannot be what the API meant to send is an error, and is not kept.
func (a *attempt) decodeBody(data []byte) error {
	body, value := decode(a.header.Get("Content-Type"), data)
	if body.Kind == Text && isSuccess(a.status) && a.status != http.StatusPartialContent && isCutJSON(body) {
		return fmt.Errorf("its JSON breaks off after %d bytes", len(data))
	}
	a.body = body
	a.value = value
	a.garbled = body.Kind != Binary && !utf8.Valid(data) && bytes.ContainsRune(body.Data, '\uFFFD')
	return nil
}
