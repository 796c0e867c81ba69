package api

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

// shortestPreview is room for a value's brackets and its true count.
const shortestPreview = 60

// An envelope is a copy of a reply that is being fitted to a caller's budget.
type envelope struct {
	Reply
	request tool.Request
}

// Present implements [tool.Answer]. A body that is over the budget is stored, and shown as a preview.
// A model gets the lean envelope, and a program the full one.
func (r *Reply) Present(request tool.Request) tool.Result {
	e := &envelope{*r, request}
	e.fitBinary()
	result := tool.Result{IsError: r.isError}
	if e.Binary != nil {
		result.Media = []tool.Media{*e.Binary}
	}
	wantsJSON := r.target.Settings.WantsJSON()
	if wantsJSON || r.isStructured {
		result.Text = e.fit()
	}
	if r.isStructured {
		result.Structured = result.Text
	}
	if !wantsJSON {
		e.makeLean(r)
		result.Text = e.fit()
	}
	return result
}

func (e *envelope) fit() string {
	text := e.encode()
	if e.request.Budget.Fits(text) {
		return text
	}
	e.shorten()
	return e.encode()
}

// encode writes the envelope as JSON. It copies the body in directly, since an encoder would parse it again.
func (e *envelope) encode() string {
	var headers jsontext.Value
	if e.Headers != nil {
		headers = rawjson.MustMarshal(e.Headers)
	}
	rest := rawjson.MustMarshal(&e.Remarks)
	var text strings.Builder
	text.Grow(len(`{"status":200,"headers":,"body":null`) + len(headers) + len(e.Body) + len(rest))
	text.WriteString(`{"status":` + strconv.Itoa(e.Status))
	if headers != nil {
		text.WriteString(`,"headers":`)
		text.Write(headers)
	}
	switch {
	case e.Body != nil:
		text.WriteString(`,"body":`)
		text.Write(e.Body)
	case e.Shape == "":
		text.WriteString(`,"body":null`)
	}
	if len(rest) > len("{}") {
		text.WriteByte(',')
	}
	text.Write(rest[1:])
	return text.String()
}

// fitBinary stores binary content that is over the budget in place of attaching it, since a client would
// refuse the whole result. An image does not count, as it does not reach a model as text.
func (e *envelope) fitBinary() {
	if e.Binary == nil || e.Binary.ImageType() != "" {
		return
	}
	encoded := rawjson.MustMarshal(e.Binary.Data)
	if e.request.Budget.Fits(string(encoded)) {
		return
	}
	e.whole = encoded
	e.Binary = nil
	e.Truncated = true
	e.store(e.request)
	save := ""
	if e.target.client.Folders.CanSave() && e.operation.Safe() {
		save = `add "save_as": "NAME" to write it to a file, or `
	}
	e.Hints = append(e.Hints, fmt.Sprintf("the content is not attached, as it takes %d characters in base64 (%s); "+
		"%scall %s with the handle and select a slice of that text, such as .[0:10000]",
		len(encoded)-len(`""`), e.toolset.spelling.Of("max-result-chars"), save, e.toolset.prefix+QueryResult))
}

// shorten makes the envelope fit, with a preview of the body if that is too long.
func (e *envelope) shorten() {
	budget := e.request.Budget
	e.trim(int(budget) / 10)
	switch {
	case budget.Fits(e.encode()):
	case e.Body != nil:
		e.showPreview()
	case e.Handle != "":
		e.keepOnlyHandle()
	}
}

func (e *envelope) showPreview() {
	budget := int(e.request.Budget)
	e.store(e.request)
	shown := e.Body
	e.Body = nil
	e.Truncated = true
	hint := len(e.Hints)
	// The preview's size is not known yet, but has no more digits than the budget.
	e.Hints = append(slices.Clip(e.Hints), e.toolset.previewHint(budget, shown))
	isTight := budget-len(e.encode()) < shortestPreview
	if isTight {
		e.keepOnlyHandle()
	}
	room := budget - len(e.encode())
	if e.expression == "" {
		room = min(room, results.LongestPreview)
	}
	e.Body, _ = rawjson.Preview(shown, room)
	if !isTight {
		e.Hints[hint] = e.toolset.previewHint(len(e.Body), shown)
	}
}

// keepOnlyHandle is for a very small budget, which has room for the status and how to get the body.
func (e *envelope) keepOnlyHandle() {
	e.Headers = maps.Clone(e.Headers)
	clear(e.Headers)
	e.Validation.Issues = nil
	e.Warnings = nil
	e.Hints = []string{"for the rest: " + e.toolset.prefix + QueryResult}
}

// trim shortens the issues, warnings, errors and headers to about room bytes each.
func (e *envelope) trim(room int) {
	e.Validation.Issues = firstLines(slices.Clone(e.Validation.Issues), room)
	e.Warnings = firstLines(slices.Clone(e.Warnings), room)
	e.Shape = prose.Clip(e.Shape, room)
	e.SelectError = prose.Clip(e.SelectError, room)
	e.TransformError = prose.Clip(e.TransformError, room)
	if len(e.Headers) == 0 || len(rawjson.MustMarshal(e.Headers)) <= room {
		return
	}
	share := max(room/len(e.Headers), 20)
	clipped := make(map[string]string, len(e.Headers))
	for name, value := range e.Headers {
		clipped[name] = prose.Clip(value, share)
	}
	e.Headers = clipped
}

// firstLines returns the first lines that fit in room, and the last line, which may count further ones.
func firstLines(lines []string, room int) []string {
	for i, line := range lines {
		lines[i] = prose.Clip(line, max(room/2, 60))
		room -= len(lines[i])
		if room < 0 && i+2 < len(lines) {
			gap := "… " + strconv.Itoa(len(lines)-i-2) + " more …"
			return append(lines[:i+1], gap, prose.Clip(lines[len(lines)-1], 60))
		}
	}
	return lines
}
