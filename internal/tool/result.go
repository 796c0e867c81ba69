package tool

import (
	"net/http"
	"slices"
)

// An Answer is a tool's typed result, before it is rendered as text.
type Answer interface {
	// Failed reports whether the answer counts as an error, as an API's 404 does.
	Failed() bool
	// Present writes the answer for a caller, within the caller's budget.
	Present(Request) Result
}

// A Result is an answer as a model reads it. A tool that only has text to give answers with one.
type Result struct {
	Text string
	// Structured, if set, is a JSON object for programs, of which Text is the short form. MCP clients
	// get it as structuredContent or, where that would lose something, in place of Text.
	Structured string
	// Media holds binary content that follows the text.
	Media   []Media
	IsError bool
}

// Failed implements [Answer].
func (r Result) Failed() bool { return r.IsError }

// Present implements [Answer].
func (r Result) Present(Request) Result { return r }

// Media is an image or another binary document.
type Media struct {
	MIMEType string
	Data     []byte
}

// ImageType returns the media type of content that models take as an image, or else "". It goes by the
// bytes, since a model's API refuses the whole conversation over one wrong label.
func (m Media) ImageType() string {
	sniffed := http.DetectContentType(m.Data)
	if slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, sniffed) {
		return sniffed
	}
	return ""
}

// Text returns a result that is text alone.
func Text(text string) Result { return Result{Text: text} }
