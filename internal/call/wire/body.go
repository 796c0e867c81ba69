package wire

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

func (b *builder) writeBody(value tree.Node) {
	body := b.detail.Body
	if body == nil {
		value = Unwrapped(value)
		if value.IsUnset() || value.Kind() == '{' && value.Len() == 0 {
			return
		}
		b.AddProblem("body", "this operation takes no body")
		body = &spec.Body{Content: spec.Content{{Type: "*/*"}}}
	}
	media, mediaType := b.chooseMedia(body.Content, value)
	shape := media.Schema.Shape()
	switch {
	case value.Kind() == 'n' && body.Required && spec.IsJSON(mediaType):
	case value.IsUnset(), string(value.Raw()) == `""` && !body.Required && !shape.Allowed().Has(jsonschema.String):
		if body.Required {
			b.AddProblem("body", "is required%s", shape.Expects())
		}
		return
	}
	b.body = repaired(media.Schema, value)
	b.direction = spec.DirectionOf(mediaType)
	essence := spec.Essence(mediaType)
	isFields := b.body.Kind() == '{'
	isValue := b.body.IsComposite() && (!isBinaryObject(b.body) || shape.Types.Has(jsonschema.Object))
	switch {
	case shape.Format == "binary":
		mediaType = b.writeRaw(media, mediaType, value)
	case spec.IsJSON(essence) && b.isJSONPatch(essence, value):
		b.writeJSONPatch(media.Schema, value)
	case isValue && takesJSON(essence), strings.HasSuffix(essence, "/json"), strings.HasSuffix(essence, "+json"):
		b.Body = b.validated(media.Schema, b.inlineBinaries).Compact()
		b.fitJSONToCharset(mediaType)
	case essence == spec.FormType && isFields:
		b.Body = []byte(urlEncoded(media.Encodings, b.validated(media.Schema, b.inlineBinaries)))
	case strings.HasPrefix(essence, "multipart/") && isFields:
		mediaType = b.writeMultipart(media, mediaType)
	case (spec.IsJSONLines(essence) || spec.IsJSONSequence(essence)) && isValue:
		b.writeLines(media, essence)
	case spec.IsXML(essence) && isValue && (!isBinaryObject(b.body) || shape.Property("text") != nil):
		b.writeXML(media.Schema)
		b.encodeText(mediaType)
	default:
		mediaType = b.writeRaw(media, mediaType, value)
	}
	b.Header.Set("Content-Type", mediaType)
}

// takesJSON reports whether an object or an array is written as JSON under a media type. JSON is
// also YAML and text, and some APIs label it so.
func takesJSON(essence string) bool {
	return spec.IsJSON(essence) || strings.HasSuffix(essence, "yaml") || strings.HasSuffix(essence, "javascript") ||
		essence == "text/plain" || essence == "text/html"
}

// validated checks the body, with a string in place of each binary value, and returns it in that form.
func (b *builder) validated(s *jsonschema.Schema, replace binaryReplacer) tree.Node {
	value := b.body
	var binaries []string
	if mentionsBinary(value) {
		value = parsed(replaceBinaries(s.Shape(), value, "body", func(path string, shape *jsonschema.Shape, object tree.Node) (string, bool) {
			text, ok := replace(path, shape, object)
			if ok {
				binaries = append(binaries, path)
			}
			return text, ok
		}))
	}
	for _, problem := range s.Validate(value, b.direction, "body") {
		if !slices.Contains(binaries, problem.Path) {
			b.Problems = append(b.Problems, problem)
		}
	}
	return value
}

// isJSONPatch reports whether a body is the steps of RFC 6902, which some APIs take as plain JSON.
func (b *builder) isJSONPatch(essence string, value tree.Node) bool {
	if essence == jsonPatchType {
		return asSteps(value).Kind() == '['
	}
	return b.match.Operation.Method == http.MethodPatch && isSteps(asSteps(value))
}

// asSteps returns the array that a client has sent as JSON text, and any other value as it is.
func asSteps(value tree.Node) tree.Node {
	if value.Kind() == '"' {
		return parsed([]byte(value.Text()))
	}
	return value
}

func isSteps(value tree.Node) bool {
	for step := range value.Items() {
		if step.Get("op").Kind() != '"' || step.Get("path").Kind() != '"' {
			return false
		}
	}
	return value.Kind() == '[' && value.Len() > 0
}

// writeJSONPatch sends each step's value as it was given: it may be any JSON, whatever type a generator wrote for it.
func (b *builder) writeJSONPatch(s *jsonschema.Schema, value tree.Node) {
	b.body = asSteps(value)
	b.Body = b.body.Compact()
	if !s.Shape().Allowed().Has(jsonschema.Array) {
		return // The schema is that of another kind of patch, which Swagger cannot tell apart.
	}
	for _, problem := range s.Validate(b.body, jsonschema.Request, "body") {
		if _, inStep, _ := strings.Cut(problem.Path, "]."); !strings.HasPrefix(inStep, "value") {
			b.Problems = append(b.Problems, problem)
		}
	}
}

// writeLines writes one item on each line, or an object as the only line.
func (b *builder) writeLines(media *spec.Media, essence string) {
	isList := b.body.Kind() == '[' && media.Schema.Shape().Types.Has(jsonschema.Array)
	if isList {
		b.Problems = append(b.Problems, media.Schema.Validate(b.body, jsonschema.Request, "body")...)
	}
	b.Body = []byte{}
	for i, item := range itemsOf(b.body) {
		path := "body"
		if b.body.Kind() == '[' {
			path = fmt.Sprintf("body[%d]", i)
		}
		if !isList || media.Item() != media.Schema.Shape().Items {
			b.Problems = append(b.Problems, media.Item().Validate(item, jsonschema.Request, path)...)
		}
		if spec.IsJSONSequence(essence) {
			b.Body = append(b.Body, '\x1e')
		}
		b.Body = append(append(b.Body, item.Compact()...), '\n')
	}
}

// writeRaw sends a value as its own content, and returns its media type.
func (b *builder) writeRaw(media *spec.Media, mediaType string, value tree.Node) string {
	essence := spec.Essence(mediaType)
	shape := media.Schema.Shape()
	switch {
	case IsForm(essence) && shape.Types.Has(jsonschema.Object):
		b.Refuse("body", "want an object of the form's fields")
	case value.IsComposite() && !isBinaryObject(value):
		b.Refuse("body", "%s is sent as it is given: pass the content as a string, or as {base64|text, filename, contentType}", essence)
		return mediaType
	case !b.body.IsComposite() && shape.Format != "binary" && !shape.Types.Has(jsonschema.Object|jsonschema.Array):
		b.Problems = append(b.Problems, media.Schema.Validate(b.body, jsonschema.Request, "body")...)
	}
	f := b.readBinary("body", value)
	b.Body = f.data
	b.attach(f, 0)
	if strings.Contains(essence, "*") {
		return f.typeAmong(mediaType)
	}
	if value.Kind() == '"' {
		b.encodeText(mediaType)
	}
	return mediaType
}

// otherCharset returns the charset that a media type names, unless that is UTF-8.
func otherCharset(mediaType string) string {
	charset := Charset(mediaType)
	if prose.IsOneOf(charset, "utf-8", "utf8") {
		return ""
	}
	return charset
}

// encodeText converts the body to the charset of its media type.
func (b *builder) encodeText(mediaType string) {
	charset := otherCharset(mediaType)
	if charset == "" {
		return
	}
	encoding, err := htmlindex.Get(charset)
	if err == nil {
		b.Body, err = encoding.NewEncoder().Bytes(b.Body)
	}
	if err != nil {
		b.Refuse("body", "cannot be written in the charset %s; pass the bytes as {base64}", charset)
	}
}

// fitJSONToCharset escapes all that is not ASCII under a charset other than UTF-8. The body then reads
// the same whether the server heeds the label or not.
func (b *builder) fitJSONToCharset(mediaType string) {
	if otherCharset(mediaType) == "" {
		return
	}
	var escaped []byte
	for _, unit := range utf16.Encode(bytes.Runes(b.Body)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	b.Body = escaped
}
