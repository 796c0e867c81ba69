package mcpserver

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// An envelope is a JSON-RPC message from a client. The SDK's own decoder does not
// give the id of a bad request, whose sender would wait in vain.
type envelope struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Method  string         `json:"method"`
	Params  jsontext.Value `json:"params"`
	Result  jsontext.Value `json:"result"`
	Error   jsontext.Value `json:"error"`
}

// decodeRequest returns the request in data and its id as it was written, which
// is also set, if possible, beside an error. The request is nil for a response:
// the server asks nothing, so it awaits none.
func decodeRequest(data []byte) (*jsonrpc.Request, jsontext.Value, error) {
	var e envelope
	err := json.Unmarshal(data, &e, rawjson.Lenient())
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed {
		return nil, nil, parseError(err)
	}
	var id any
	if len(e.ID) > 0 && json.Unmarshal(e.ID, &id) != nil {
		return nil, nil, invalidRequest("the id is not a usable string or number")
	}
	key, idErr := jsonrpc.MakeID(id)
	switch {
	case idErr != nil:
		return nil, nil, invalidRequest("the id must be a string or a number")
	case err == nil && e.Method == "" && (e.Result != nil || e.Error != nil):
		return nil, nil, nil
	case err != nil || e.Version != "2.0" || e.Method == "":
		return nil, e.ID, invalidRequest(`want an object with "jsonrpc": "2.0" and a "method"`)
	}
	return &jsonrpc.Request{ID: key, Method: e.Method, Params: []byte(e.Params)}, e.ID, nil
}

// appendResult adds a response to buf, with structured, if any, as a further
// member of the result. That goes in as the SDK encoded it, where
// jsonrpc.EncodeMessage would scan all of it once more.
func appendResult(buf []byte, id jsontext.Value, result []byte, structured jsontext.Value) []byte {
	buf = append(append(appendHead(buf, id), `,"result":`...), result...)
	if structured != nil {
		buf = append(bytes.TrimSuffix(buf, []byte("}")), `,"structuredContent":`...)
		buf = append(append(buf, structured...), '}')
	}
	return append(buf, '}')
}

func appendHead(buf []byte, id jsontext.Value) []byte {
	if len(id) == 0 {
		id = jsontext.Value("null")
	}
	return append(append(buf, `{"jsonrpc":"2.0","id":`...), id...)
}

func appendError(buf []byte, id jsontext.Value, failure error) []byte {
	// The SDK gives no code to requests that come at the wrong time.
	wire := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: failure.Error()}
	if coded, ok := errors.AsType[*jsonrpc.Error](failure); ok {
		wire.Code = coded.Code
		wire.Data = coded.Data
	}
	buf = fmt.Appendf(appendHead(buf, id), `,"error":{"code":%d,"message":`, wire.Code)
	buf = rawjson.Quote(buf, wire.Message)
	if len(wire.Data) > 0 {
		buf = append(append(buf, `,"data":`...), wire.Data...)
	}
	return append(buf, "}}"...)
}

// Refusal returns the JSON-RPC error for a message that the SDK's HTTP handler has turned
// down in plain text, and whether it is a call whose only fault is its method.
func Refusal(message []byte, reason string) (answer []byte, unknownMethod bool) {
	req, id, err := decodeRequest(message)
	switch {
	case req != nil && req.IsCall() && strings.HasPrefix(reason, "JSON RPC not handled"):
		return appendError(nil, id, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("unknown method %.100q", req.Method)}), true
	case err == nil || jsontext.Value(message).IsValid():
		err = invalidRequest(reason)
	}
	return appendError(nil, id, err), false
}

// TooLarge is the refusal of a message over [Options.MaxRequestBytes].
func (s *Server) TooLarge() error {
	return invalidRequest(fmt.Sprintf("the request is over the limit of %d bytes (--max-request-bytes)", s.opts.MaxRequestBytes))
}

func parseError(cause error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "want one JSON-RPC message: " + cause.Error()}
}

func invalidRequest(message string) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: message}
}
