package call

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// receive reads a response within the size limit.
func (a *attempt) receive(ctx context.Context, resp *http.Response) {
	defer resp.Body.Close()
	if a.Observe != nil {
		if err := a.Observe(ctx, resp); err != nil {
			a.status, a.err, a.stopped = resp.StatusCode, fmt.Errorf("the response hook failed: %w", err), true
			return
		}
		defer resp.Body.Close() // The hook may have replaced it.
	}
	if a.status, a.header = resp.StatusCode, resp.Header; a.op.Method == http.MethodHead || resp.Body == http.NoBody {
		return
	}
	var body *bytes.Buffer
	if resp.ContentLength <= a.Limits.MaxResponseBytes {
		body = bytes.NewBuffer(make([]byte, 0, max(resp.ContentLength, 0)+bytes.MinRead))
		var content io.Reader
		if content, a.err = decompressed(resp); a.err == nil {
			_, a.err = body.ReadFrom(io.LimitReader(content, a.Limits.MaxResponseBytes+1))
		} else if errors.Is(a.err, io.EOF) {
			a.err = nil // An empty body may be labelled as compressed.
		}
	}
	if body == nil || int64(body.Len()) > a.Limits.MaxResponseBytes {
		a.err, a.stopped = fmt.Errorf("it is larger than the limit of %d bytes (--max-response-bytes)", a.Limits.MaxResponseBytes), true
	} else if a.err == nil {
		a.body = body.Bytes()
	}
}

// decompressed covers what net/http leaves compressed: what it did not ask for itself.
func decompressed(resp *http.Response) (io.Reader, error) {
	switch strings.ToLower(resp.Header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		return gzip.NewReader(resp.Body)
	case "deflate":
		return zlib.NewReader(resp.Body)
	default:
		return resp.Body, nil
	}
}
