package call

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// decode finds the [Kind] of a body, and parses it if it is JSON.
func decode(contentType string, data []byte) (Body, tree.Node) {
	labelled := spec.Essence(contentType)
	if len(data) == 0 {
		return Body{MediaType: labelled}, tree.Node{}
	}
	body := Body{Kind: Binary, MediaType: labelled, Data: data}
	if labelled == "" {
		body.MediaType = spec.Essence(http.DetectContentType(data))
	}
	charset := wire.Charset(contentType)
	if !isText(body.MediaType, charset, data) {
		return body, tree.Node{}
	}
	jsonCharset := charset
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		jsonCharset = "" // JSON is UTF-8 if it can be, whatever charset a server adds to every label.
	} else if !strings.HasPrefix(strings.ToLower(charset), "utf-16") && !strings.HasPrefix(http.DetectContentType(data), "text/") {
		return body, tree.Node{} // Binary content under a text label, such as an archive, must not be converted.
	}
	if text := toUTF8(data, jsonCharset); isJSONUnder(body.MediaType, text) {
		if doc, err := tree.ParseJSON("", text); err == nil {
			return Body{Kind: JSON, MediaType: cmp.Or(labelled, "application/json"), Data: doc.Root().Raw()}, doc.Root()
		}
	}
	body.Kind = Text
	body.Data = toUTF8(data, charset)
	return body, tree.Node{}
}

// isJSONUnder reports whether text is meant as JSON. Servers that forget the label get text/plain or
// text/html from their framework.
func isJSONUnder(mediaType string, text []byte) bool {
	return spec.IsJSON(mediaType) || !spec.IsJSONLines(mediaType) && tree.IsJSON(text)
}

// isCutJSON reports whether a body that is labelled as JSON ends in the middle of an object or an array.
func isCutJSON(body Body) bool {
	if !spec.IsJSON(body.MediaType) || !tree.IsJSON(body.Data) {
		return false
	}
	_, err := jsontext.NewDecoder(bytes.NewBuffer(body.Data), rawjson.Lenient()).ReadValue()
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// isText decides by the media type. For a type that says too little, it looks at the charset or the content.
func isText(mediaType, charset string, data []byte) bool {
	switch kind, subtype, _ := strings.Cut(mediaType, "/"); {
	case kind == "text" || strings.Contains(subtype, "json") || strings.HasSuffix(subtype, "xml") || strings.HasSuffix(subtype, "yaml"):
		return true
	case kind != "application" || subtype == "octet-stream" || subtype == "pdf" || subtype == "zip" || charset == "binary":
		return false
	default:
		return charset != "" || utf8.Valid(data) && strings.HasPrefix(http.DetectContentType(data), "text/")
	}
}

// looksLikeText goes by the content alone.
func looksLikeText(data []byte) bool {
	sniffed := http.DetectContentType(data)
	return strings.HasPrefix(sniffed, "text/") && (bytes.IndexByte(data, 0) < 0 || strings.Contains(sniffed, "utf-16"))
}

// AsText returns a Binary body as JSON or Text, if it is that despite its label. Bytes that are not UTF-8 are
// weak evidence, and count only under the label that names no format.
func (b Body) AsText() (Body, bool) {
	if b.Kind != Binary || !looksLikeText(b.Data) || !utf8.Valid(b.Data) && b.MediaType != "application/octet-stream" {
		return b, false
	}
	text, _ := decode("text/plain", b.Data)
	if text.Kind == JSON {
		text.Data = rawjson.Compact(text.Data)
	}
	return text, true
}

// toUTF8 goes by a byte order mark, else by the charset, and replaces what is not valid.
func toUTF8(data []byte, charset string) []byte {
	from := unicode.UTF8
	if named, err := htmlindex.Get(cmp.Or(charset, "utf-8")); err == nil {
		from = named
	}
	if from == unicode.UTF8 && utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(from.NewDecoder()), data) // Decoders replace, and never fail.
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}
