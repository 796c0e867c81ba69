package host

import (
	"bytes"
	"net/http"
)

// A streamWriter has the last word on the headers of an answer of the SDK.
type streamWriter struct {
	http.ResponseWriter
	// closing says that the connection must not be used again.
	closing bool
	// onStart, if set, runs just before the headers go out.
	onStart func()
	started bool
	// answered says that the last write was a response, not a notification.
	answered bool
}

func (w *streamWriter) start() {
	if w.started {
		return
	}
	w.started = true
	disableProxyBuffering(w)
	if w.closing { // The SDK asks for keep-alive on every event stream.
		w.Header().Set("Connection", "close")
	}
	if w.onStart != nil {
		w.onStart()
	}
}

func (w *streamWriter) WriteHeader(status int) {
	w.start()
	w.ResponseWriter.WriteHeader(status)
}

func (w *streamWriter) Write(p []byte) (int, error) {
	w.start()
	w.answered = bytes.HasPrefix(p, []byte("event: message\ndata: "+`{"jsonrpc":"2.0","id":`))
	return w.ResponseWriter.Write(p)
}

// FlushError sends notifications at once. A response ends its stream, so it
// waits and shares a packet with the end of the body.
func (w *streamWriter) FlushError() error {
	if w.answered {
		return nil
	}
	w.start()
	return http.NewResponseController(w.ResponseWriter).Flush()
}

// disableProxyBuffering keeps nginx from holding events back.
func disableProxyBuffering(w http.ResponseWriter) {
	w.Header().Set("X-Accel-Buffering", "no")
}
