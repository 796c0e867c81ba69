package call

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/spec"
)

// decode sorts a body into its kind, and returns its value if it is JSON.
func decode(contentType string, data []byte) (Body, document.Node) {
	labelled := spec.Essence(contentType)
	if len(data) == 0 {
		return Body{MediaType: labelled}, document.Node{}
	}
	body := Body{Kind: Binary, MediaType: labelled, Data: data}
	if labelled == "" {
		body.MediaType = spec.Essence(http.DetectContentType(data))
	}
	var charset string
	if strings.Contains(contentType, ";") {
		_, parameters, _ := mime.ParseMediaType(contentType) // A faulty one names no charset.
		charset = parameters["charset"]
	}
	if !isText(body.MediaType, charset, data) {
		return body, document.Node{}
	}
	body.Kind, body.Data = Text, toUTF8(data, charset)
	// Servers that forget the label get text/plain from their framework.
	if spec.IsJSON(body.MediaType) || body.MediaType == "text/plain" && document.IsJSON(body.Data) {
		if doc, err := document.ParseJSON("", body.Data); err == nil {
			return Body{JSON, cmp.Or(labelled, "application/json"), doc.Root().Raw()}, doc.Root()
		}
	}
	return body, document.Node{}
}

// isText goes by the media type, and for one that may be anything by the charset or the content.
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
