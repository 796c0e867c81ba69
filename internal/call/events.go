package call

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/call/stream"
	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/json/fields"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// streamBounds are a call's stream argument. A zero field sets no bound.
type streamBounds struct {
	Events  int     `json:"events" min:"0"`
	Seconds float64 `json:"seconds" min:"0" max:"1000000000"`
}

var (
	errEnoughEvents  = errors.New("enough events")
	errEnoughSeconds = errors.New("it had not ended after the seconds that were asked for")
)

// readStream runs before the request is built, and so returns its problems.
func readStream(argument tree.Node) (bounds streamBounds, problems []*fields.Problem) {
	argument = wire.Unwrapped(argument)
	if argument.IsUnset() || argument.Kind() == 'f' {
		return bounds, nil
	}
	return fields.Arguments[streamBounds](argument, fields.Of(reflect.TypeFor[streamBounds]()))
}

func (r *run) checkStream(problems []*fields.Problem) {
	name := r.caller.Audience.Say("stream", "--events and --seconds")
	for _, problem := range problems {
		r.request.Refuse(name, `%v; write {"events": N, "seconds": N}, and put an API's own stream field in body or query`, problem.Err)
	}
	if r.asksForStream() && (r.paging != nil || r.saveAs != "") {
		r.request.Refuse(name, "cannot go with %s or %s", r.saveArgument(), r.caller.Audience.Say("pagination", "--all-pages"))
	}
}

func (r *run) asksForStream() bool { return r.stream != streamBounds{} }

// streamDuration returns how long to read. With a transform it is a second at least. Otherwise a caller could stop
// between a single value and the end of its body, and the transform would get an array in place of that value.
func (r *run) streamDuration() time.Duration {
	d := time.Duration(r.stream.Seconds * float64(time.Second))
	if r.transforms {
		return max(d, time.Second)
	}
	return d
}

// streamType returns the media type for Accept if the call wants a stream and the operation offers one, or else "".
func (r *run) streamType() string {
	if !r.asksForStream() {
		return ""
	}
	if success := r.op.Detail().Success(); success != nil {
		for _, media := range success.Content {
			if spec.IsSequence(media.Type) && httpguts.ValidHeaderFieldValue(media.Type) {
				return media.Type
			}
		}
	}
	return ""
}

// streamFormat returns the format of the stream if the response's headers and the call show that it is one, or else 0.
func (a *attempt) streamFormat() stream.Format {
	// A transform is written for the usual shape of a body, which the caller must not be able to change.
	isAsked := a.asksForStream() && !a.transforms
	switch label := a.mediaType(); {
	case !isSuccess(a.status):
		return 0
	case label == spec.EventStreamType:
		return stream.Events
	case spec.IsJSONLines(label):
		return stream.JSONLines
	case spec.IsJSONSequence(label), spec.IsJSON(label) && isAsked:
		return stream.Values
	case isAsked && (label == "" || label == "application/octet-stream" || isText(label, "", nil) && !spec.IsXML(label)):
		return stream.TextLines
	default:
		return 0
	}
}

// follow reads the items of a stream until it ends or a bound is reached.
func (a *attempt) follow(ctx context.Context, body io.Reader, format stream.Format) error {
	reader := stream.NewReader(body, format)
	check := a.newItemCheck(format)
	summary := &Stream{}
	items := []byte{'['}
	var end error
	for end == nil {
		item, err := reader.Next()
		if err != nil {
			end = causeOf(ctx, err)
			break
		}
		check.add(item, summary.Events)
		summary.Events++
		if a.shell.Print == nil {
			items = append(rawjson.Separate(items), item...)
		} else if summary.Events > 1 || !a.out.IsPrinted { // See hasSecondValue.
			end = a.print(item)
		}
		if end == nil && summary.Events == a.stream.Events {
			end = errEnoughEvents
		}
	}
	summary.IsCut = reader.IsCut
	summary.setStop(end)
	switch {
	case summary.Stopped == StreamBroke && a.meter.done == 0:
		return end // Nothing is lost by asking again.
	case a.paging != nil && !summary.IsComplete():
		return permanent{fmt.Errorf("the page's stream is incomplete (%s)", summary.Stopped)}
	}
	a.summary = summary
	a.itemCheck = check
	a.garbled = reader.IsGarbled
	a.body = Body{Kind: JSON, MediaType: a.mediaType(), Data: append(items, ']')}
	if a.paging != nil {
		doc, err := tree.ParseJSON("", a.body.Data)
		if err != nil {
			return permanent{err}
		}
		a.value = doc.Root()
	}
	return nil
}

// causeOf returns why a body could not be read further.
func causeOf(ctx context.Context, err error) error {
	if ctx.Err() == nil || errors.Is(err, io.EOF) || errors.Is(err, errTooLarge) {
		return err
	}
	return context.Cause(ctx)
}

// print gives the shell an item, without secrets.
func (a *attempt) print(item jsontext.Value) error {
	item, isMasked := a.secrets.JSON(item)
	a.out.Redacted = a.out.Redacted || isMasked
	a.out.IsPrinted = true
	return a.shell.Print(item)
}

// hasSecondValue finds out whether a JSON body is one value or the first of many, and copies what it reads to read.
// The shell prints the first value at once either way, as the wait for a second may be long.
func (a *attempt) hasSecondValue(read *bytes.Buffer) bool {
	reader := stream.NewReader(io.TeeReader(io.LimitReader(&a.meter, heldBytes), read), stream.Values)
	first, err := reader.Next()
	if err != nil || !stream.IsComposite(first) || reader.IsGarbled {
		return false
	}
	if a.shell.Print != nil && a.print(first) != nil {
		a.out.IsPrinted = false // Printing the whole body will report the fault.
		return false
	}
	second, err := reader.Next()
	return err == nil && stream.IsComposite(second)
}

// holdsValues reports whether a body that was read as one JSON value is a stream of several, as a Kubernetes watch
// sends. Err is the error of reading it.
func (a *attempt) holdsValues(ctx context.Context, data []byte, err error) bool {
	label := a.mediaType()
	if !isSuccess(a.status) || a.status == http.StatusPartialContent || !spec.IsJSON(label) && label != "text/plain" && label != "" {
		return false
	}
	// A watch may send one value, or none, and then go quiet.
	isQuiet := err != nil && ctx.Err() != nil && a.meter.total < 0
	if len(data) == 0 {
		return isQuiet && (a.asksForStream() || a.op.Detail().MayStream())
	}
	reader := stream.NewReader(bytes.NewReader(data), stream.Values)
	values := 0
	for item, err := reader.Next(); err == nil; item, err = reader.Next() {
		if !stream.IsComposite(item) {
			return false
		}
		values++
	}
	return values > 1 || values == 1 && (isQuiet || reader.IsCut)
}

// replay returns a reader of a whole body of which the start has been read.
func (a *attempt) replay(start []byte) io.Reader {
	return io.MultiReader(bytes.NewReader(start), &a.meter)
}
