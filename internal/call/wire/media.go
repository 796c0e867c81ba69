package wire

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

const (
	jsonType      = "application/json"
	jsonPatchType = "application/json-patch+json"
	binaryType    = "application/octet-stream"
)

// IsForm reports whether a body of a media type is made of named fields: a URL-encoded or a multipart form.
func IsForm(mediaType string) bool {
	essence := spec.Essence(mediaType)
	return essence == spec.FormType || strings.HasPrefix(essence, "multipart/")
}

// Charset returns the charset that a media type names, or "".
func Charset(mediaType string) string {
	if !strings.Contains(mediaType, ";") {
		return ""
	}
	_, parameters, _ := mime.ParseMediaType(mediaType) // A faulty one names no charset.
	return parameters["charset"]
}

// chooseMedia returns the entry that describes the body, and the media type to send it as.
func (b *builder) chooseMedia(content spec.Content, value tree.Node) (*spec.Media, string) {
	if asked := b.Header.Get("Content-Type"); asked != "" {
		if media := entryFor(content, asked); media != nil {
			return media, asked
		}
		b.AddProblem("header.Content-Type", "%q is not one of %s", asked, listTypes(content))
		return content.Preferred(), asked
	}
	media := bestMedia(content, Unwrapped(value))
	if isBinaryObject(value) && !media.Schema.Shape().Types.Has(jsonschema.Object) {
		if named := value.Get("contentType").Text(); named != "" && entryFor(content, named) != nil {
			return entryFor(content, named), named
		}
	}
	if b.ContentType != "" && content.For(b.ContentType) != nil {
		return content.For(b.ContentType), b.ContentType
	}
	shape := media.Schema.Shape()
	structured := shape.Types.Has(jsonschema.Object|jsonschema.Array) || value.Kind() != '"' && !isBinaryObject(value)
	if essence := spec.Essence(media.Type); strings.Contains(essence, "*") &&
		(spec.IsJSON(essence) || structured && shape.Format != "binary" && (essence == "*/*" || essence == "application/*")) {
		return media, jsonType
	}
	// Plain JSON beside XML or a form is the same request in another spelling. Kinds of patch are not.
	others := slices.DeleteFunc(slices.Clone(content), func(other *spec.Media) bool { return other == media })
	if len(others) > 0 && (spec.Essence(media.Type) != jsonType || b.match.Operation.Method == http.MethodPatch) {
		b.Choice = fmt.Sprintf("the body was sent as %s; header.Content-Type picks another of %s", media.Type, listTypes(others))
	}
	return media, media.Type
}

func listTypes(content spec.Content) string {
	var types []string
	for _, media := range content {
		types = append(types, media.Type)
	}
	return suggest.List(types, 20)
}

// entryFor returns the entry for a media type. Any JSON entry matches any JSON type, and
// application/octet-stream matches every type, since that is how specs use them.
func entryFor(content spec.Content, mediaType string) *spec.Media {
	if media := content.For(mediaType); media != nil {
		return media
	}
	if preferred := content.Preferred(); spec.IsJSON(mediaType) && spec.IsJSON(preferred.Type) {
		return preferred
	}
	return content.For(binaryType)
}

// bestMedia returns the preferred entry, unless the value is plainly meant for another.
func bestMedia(content spec.Content, value tree.Node) *spec.Media {
	preferred := content.Preferred()
	if len(content) == 1 {
		return preferred
	}
	if parts := content.For(spec.MultipartType); parts != nil && hasFile(parts.Schema.Shape(), value) {
		return parts
	}
	// A JSON Patch is a list of steps, and any other patch an object.
	isPatch := func(media *spec.Media) bool { return spec.Essence(media.Type) == jsonPatchType }
	patch := slices.IndexFunc(content, isPatch)
	if patch >= 0 && (isSteps(asSteps(value)) || value.Kind() == '[' && !preferred.Schema.Shape().Allowed().Has(jsonschema.Array)) {
		return content[patch]
	}
	if other := slices.DeleteFunc(slices.Clone(content), isPatch).Preferred(); other != nil && value.Kind() == '{' && spec.IsJSON(other.Type) {
		return other
	}
	return preferred
}

// hasFile reports whether an object has a file in one of its fields.
func hasFile(form *jsonschema.Shape, fields tree.Node) bool {
	for name, value := range fields.Members() {
		shape := fieldShape(form, name)
		if value.Kind() == '[' {
			shape = shape.Items.Shape()
		}
		if slices.ContainsFunc(itemsOf(value), func(item tree.Node) bool { return isBinaryObject(item) && isMeantAsFile(shape, item) }) {
			return true
		}
	}
	return false
}

// isMeantAsFile tells a binary value in a form from an object that only looks like one. OpenAPI 3.1
// describes a file by giving it no type, and many specs call one a string.
func isMeantAsFile(shape *jsonschema.Shape, object tree.Node) bool {
	unmistakable := object.Get("text").IsUnset() || object.Len() > 1
	return isBinary(shape) || unmistakable && len(shape.Fields()) == 0 && !shape.Types.Has(jsonschema.Object)
}

// typeAmong returns the file's own media type, else the first of a list that is no range, else
// what its content looks like.
func (f file) typeAmong(list string) string {
	if f.mediaType != "" || list == "" {
		return cmp.Or(f.mediaType, binaryType)
	}
	seen := http.DetectContentType(f.head())
	var offered []string
	for mediaType := range strings.SplitSeq(list, ",") {
		if spec.Essence(mediaType) == spec.Essence(seen) {
			return strings.TrimSpace(mediaType)
		} else if !strings.Contains(mediaType, "*") {
			offered = append(offered, strings.TrimSpace(mediaType))
		}
	}
	if kind, _, _ := strings.Cut(seen, "/"); strings.Contains(list, kind+"/*") {
		offered = append(offered, seen)
	}
	return append(offered, binaryType)[0]
}
