package wire

import (
	"mime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/schema"
	"github.com/apishelf/apishelf/internal/spec"
)

func (b *builder) writeBody(value document.Node) {
	body := b.detail.Body
	if body == nil {
		if value = Unwrapped(value); isAbsent(value) || value.Kind() == '{' && value.Len() == 0 {
			return
		}
		b.doubt("body", "this operation takes no body")
		body = &spec.Body{Content: spec.Content{{Type: "*/*"}}}
	}
	media, mediaType := b.chooseMedia(body.Content, value)
	shape := media.Schema.Shape()
	switch {
	case value.Kind() == 'n' && body.Required && spec.IsJSON(mediaType):
	case isAbsent(value), string(value.Raw()) == `""` && !body.Required && !shape.Allowed().Has(schema.String):
		if body.Required {
			b.doubt("body", "is required%s", shape.Expects())
		}
		return
	}
	b.body = repaired(media.Schema, value)
	switch essence, fields := spec.Essence(mediaType), b.body.Kind() == '{'; {
	case shape.Format == "binary":
		mediaType = b.writeRaw(media, mediaType, value)
	case essence == jsonPatchType && b.body.Kind() == '[' && !shape.Allowed().Has(schema.Array):
		b.Body = b.body.Compact() // The schema is that of another kind of patch, which Swagger cannot tell apart.
	case spec.IsJSON(essence):
		b.Body = b.validated(media.Schema, b.inlineBinaries).Compact()
	case essence == spec.FormType && fields:
		b.Body = []byte(urlEncoded(media.Encodings, b.validated(media.Schema, b.inlineBinaries)))
	case strings.HasPrefix(essence, "multipart/") && fields:
		mediaType = b.writeMultipart(media, mediaType)
	case spec.IsJSONLines(essence) && isComposite(b.body) && (!isBinaryObject(b.body) || shape.Types.Has(schema.Object)):
		b.writeLines(media.Schema)
	default:
		mediaType = b.writeRaw(media, mediaType, value)
	}
	b.Header.Set("Content-Type", mediaType)
}

// validated checks the body, with a string in place of each binary value, and returns it in that form.
func (b *builder) validated(s *schema.Schema, stand standIn) document.Node {
	value := b.body
	var binaries []string
	if mentionsBinary(value) {
		value = parsed(replaceBinaries(s.Shape(), value, "body", func(path string, shape *schema.Shape, object document.Node) (string, bool) {
			text, ok := stand(path, shape, object)
			if ok {
				binaries = append(binaries, path)
			}
			return text, ok
		}))
	}
	for _, problem := range s.Validate(value, schema.Request, "body") {
		if !slices.Contains(binaries, problem.Path) {
			b.Problems = append(b.Problems, problem)
		}
	}
	return value
}

// writeLines writes one item on each line, or an object as the only line. Specs describe either the list or a single line.
func (b *builder) writeLines(s *schema.Schema) {
	if s.Shape().Types.Has(schema.Array) || b.body.Kind() == '{' {
		b.Problems = append(b.Problems, s.Validate(b.body, schema.Request, "body")...)
	}
	b.Body = []byte{}
	for _, item := range itemsOf(b.body) {
		b.Body = append(append(b.Body, item.Compact()...), '\n')
	}
}

// writeRaw sends a value as its own content, and returns its media type.
func (b *builder) writeRaw(media *spec.Media, mediaType string, value document.Node) string {
	essence, shape := spec.Essence(mediaType), media.Schema.Shape()
	isForm := essence == spec.FormType || strings.HasPrefix(essence, "multipart/")
	switch {
	case isForm && shape.Types.Has(schema.Object):
		b.refuse("body", "want an object of the form's fields")
	case isComposite(value) && !isBinaryObject(value) && (strings.HasSuffix(essence, "yaml") || essence == "text/plain" && shape.Types.Has(schema.Object|schema.Array)):
		b.Body = b.validated(media.Schema, b.inlineBinaries).Compact() // JSON is both YAML and text.
		return mediaType
	case isComposite(value) && !isBinaryObject(value):
		b.refuse("body", "%s is sent as it is given: pass the content as a string, or as {base64|text, filename, contentType}", essence)
		return mediaType
	case !isComposite(b.body) && shape.Format != "binary" && !shape.Types.Has(schema.Object|schema.Array):
		b.Problems = append(b.Problems, media.Schema.Validate(b.body, schema.Request, "body")...)
	}
	f := b.readBinary("body", value)
	b.Body = f.data
	if strings.Contains(essence, "*") {
		return f.typeAmong(mediaType)
	}
	if _, parameters, _ := mime.ParseMediaType(mediaType); parameters["charset"] != "" && value.Kind() == '"' {
		b.encodeText(parameters["charset"])
	}
	return mediaType
}

func (b *builder) encodeText(charset string) {
	encoding, err := htmlindex.Get(charset)
	if err == nil {
		b.Body, err = encoding.NewEncoder().Bytes(b.Body)
	}
	if err != nil {
		b.refuse("body", "cannot be written in the charset %s; pass the bytes as {base64}", charset)
	}
}
