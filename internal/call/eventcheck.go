package call

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/stream"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// maxItemIssues ends the checking of a stream that may never end.
const maxItemIssues = 10_000

// An itemCheck validates the items of a stream as they come.
type itemCheck struct {
	// schema is nil if the spec does not describe an item.
	schema    *jsonschema.Schema
	areEvents bool
	// describesParsedData is set once an event has fitted the schema only with its data parsed.
	describesParsedData bool
	hasRun              bool
	issues              []jsonschema.Problem
}

func (a *attempt) newItemCheck(format stream.Format) *itemCheck {
	check := &itemCheck{areEvents: format == stream.Events}
	if described := a.op.Detail().Response(a.status); described != nil {
		if media := described.Content.For(a.header.Get("Content-Type")); media != nil {
			check.schema = media.Item()
		}
	}
	return check
}

func (c *itemCheck) add(item jsontext.Value, index int) {
	if c.schema == nil || len(c.issues) >= maxItemIssues {
		return
	}
	doc, err := tree.ParseJSON("", item)
	if err != nil {
		return // It is nested too deeply to check.
	}
	c.hasRun = true
	path := fmt.Sprintf("body[%d]", index)
	if c.areEvents {
		c.issues = append(c.issues, c.eventIssues(doc.Root(), path)...)
	} else {
		c.issues = append(c.issues, c.schema.Validate(doc.Root(), jsonschema.Response, path)...)
	}
}

// eventIssues checks an event as OpenAPI describes it: its data is a string, whose contentSchema describes the JSON
// in it. Some specs describe the parsed data itself, so an event that fails is checked that way too, and the reading
// with fewer issues counts.
func (c *itemCheck) eventIssues(event tree.Node, path string) []jsonschema.Problem {
	data := event.Get("data")
	sent := stream.Event{Event: event.Get("event").Text(), ID: event.Get("id").Text(), Data: data.Raw()}
	if data.Kind() != '"' {
		// Explaining a failure is slow, so the reading that has fitted before comes first.
		if c.describesParsedData && c.schema.Validate(event, jsonschema.Response, path) == nil {
			return nil
		}
		sent.Data = rawjson.Quote(nil, data.Raw())
	}
	doc, _ := tree.ParseJSON("", sent.JSON()) // It is flat.
	asSent := c.schema.Validate(doc.Root(), jsonschema.Response, path)
	if len(asSent) == 0 {
		return c.contentIssues(doc.Root(), data, path)
	}
	asParsed := c.schema.Validate(event, jsonschema.Response, path)
	c.describesParsedData = c.describesParsedData || len(asParsed) == 0
	if len(asParsed) <= len(asSent) {
		return asParsed
	}
	return asSent
}

// contentIssues checks an event's parsed data against the contentSchema of each variant that the event fits as it was sent.
func (c *itemCheck) contentIssues(sent, data tree.Node, path string) []jsonschema.Problem {
	var issues []jsonschema.Problem
	for _, variant := range c.schema.Shape().Variants() {
		if variant.ID.Validate(sent, jsonschema.Response, path) != nil {
			continue
		}
		content := variant.Property("data").Content()
		found := content.Validate(data, jsonschema.Response, path+".data")
		if content != nil && len(found) == 0 {
			return nil
		}
		issues = append(issues, found...)
	}
	return issues
}

func (c *itemCheck) report(out *Outcome, isStrict bool) {
	out.Validated = out.Validated || c.hasRun
	out.Issues = append(out.Issues, c.issues...)
	out.Failed = out.Failed || isStrict && len(c.issues) > 0
}
