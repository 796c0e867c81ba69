package stream

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// An Event is a server-sent event as an item.
type Event struct {
	Event, ID string
	// Data is compact JSON.
	Data jsontext.Value
}

// JSON returns {event, id, data}, without an empty event or id.
func (e Event) JSON() jsontext.Value {
	const roomForNames = 32
	out := append(make([]byte, 0, len(e.Event)+len(e.ID)+len(e.Data)+roomForNames), '{')
	if e.Event != "" {
		out = rawjson.Quote(rawjson.AppendName(out, "event"), e.Event)
	}
	if e.ID != "" {
		out = rawjson.Quote(rawjson.AppendName(out, "id"), e.ID)
	}
	out = append(rawjson.AppendName(out, "data"), e.Data...)
	return append(out, '}')
}

// event reads as the HTML standard says: a blank line ends an event, and one without data does not count.
func (r *Reader) event() jsontext.Value {
	var e Event
	var data []byte
	for {
		line, isEnded := r.in.line(0)
		name, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch {
		case !isEnded:
			r.IsCut = r.IsCut || data != nil || e.Event+e.ID != "" || len(name) > 0
			return nil
		case len(line) == 0 && data != nil:
			e.Data = r.item(data[:len(data)-1])
			return e.JSON()
		case len(line) == 0:
			e = Event{}
		case string(name) == "data":
			data = append(append(data, value...), '\n')
		case string(name) == "event":
			e.Event = string(r.validUTF8(value))
		case string(name) == "id":
			e.ID = string(r.validUTF8(value))
		}
	}
}
