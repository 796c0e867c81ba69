package wire

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// A file is the content of a binary value.
type file struct {
	data []byte
	// onDisk, if set, takes the place of data.
	onDisk              *io.SectionReader
	filename, mediaType string
}

// isBinaryObject reports whether a value has the form {base64|text|file, filename, contentType}.
func isBinaryObject(value tree.Node) bool {
	contents := 0
	for name, member := range value.Members() {
		switch {
		case member.IsUnset() || name == "filename" || name == "contentType":
		case (name == "base64" || name == "text" || name == "file") && member.Kind() == '"':
			contents++
		default:
			return false
		}
	}
	return contents == 1
}

func isBinary(shape *jsonschema.Shape) bool {
	return slices.ContainsFunc(shape.Variants(), func(variant *jsonschema.Shape) bool { return variant.Format == "binary" })
}

// holdsBinary reports whether a field is one file or a list of them.
func holdsBinary(field *jsonschema.Shape) bool {
	return isBinary(field) || isBinary(field.Items.Shape())
}

// mentionsBinary is a quick test that lets most bodies skip the search for binary values.
func mentionsBinary(value tree.Node) bool {
	raw := value.Raw()
	return bytes.Contains(raw, []byte(`"base64"`)) || bytes.Contains(raw, []byte(`"text"`)) || bytes.Contains(raw, []byte(`"file"`))
}

// A binaryReplacer returns the string that takes the place of an object in the form of a binary value, if
// it is meant as one.
type binaryReplacer func(path string, shape *jsonschema.Shape, object tree.Node) (string, bool)

// replaceBinaries returns the value with a string in place of each binary object.
func replaceBinaries(shape *jsonschema.Shape, value tree.Node, path string, replace binaryReplacer) jsontext.Value {
	if isBinaryObject(value) {
		if text, ok := replace(path, shape, value); ok {
			return rawjson.Quote(nil, text)
		}
	}
	switch {
	case value.Kind() == '{' && (path == "body" || len(shape.Fields()) > 0 || shape.Additional != nil):
		object := []byte{'{'}
		for name, member := range value.Members() {
			replaced := replaceBinaries(fieldShape(shape, name), member, path+"."+name, replace)
			object = append(rawjson.AppendName(object, name), replaced...)
		}
		return append(object, '}')
	case value.Kind() == '[' && shape.Items != nil:
		var items []jsontext.Value
		for item := range value.Items() {
			items = append(items, replaceBinaries(shape.Items.Shape(), item, path+"["+strconv.Itoa(len(items))+"]", replace))
		}
		return rawjson.Array(items)
	default:
		return value.Raw()
	}
}

func fieldShape(object *jsonschema.Shape, name string) *jsonschema.Shape {
	for _, variant := range object.Variants() {
		if s := variant.Property(name); s != nil {
			return s.Shape()
		}
	}
	return object.Additional.Shape()
}

// inlineBinaries is the binaryReplacer for JSON and URL-encoded forms, which can only carry text.
func (b *builder) inlineBinaries(path string, shape *jsonschema.Shape, object tree.Node) (string, bool) {
	if !isBinary(shape) {
		return "", false
	}
	data, err := b.load(b.readBinary(path, object))
	if err != nil {
		b.Refuse(path, "%v", err)
	} else if !utf8.Valid(data) {
		b.Refuse(path, "this body can only hold text; pass a string, encoded as the API describes")
	}
	return string(data), true
}

// readBinary returns the content of a scalar or of a binary object.
func (b *builder) readBinary(path string, value tree.Node) file {
	if value.Kind() != '{' {
		return file{data: []byte(text(value))}
	}
	f := file{data: []byte(value.Get("text").Text()), filename: value.Get("filename").Text(), mediaType: value.Get("contentType").Text()}
	var err error
	if encoded := value.Get("base64"); !encoded.IsUnset() {
		f.data, err = decodeBase64(encoded.Text())
	} else if name := value.Get("file"); !name.IsUnset() {
		f.onDisk, err = b.Open(name.Text())
		f.filename = cmp.Or(f.filename, filepath.Base(name.Text()))
	}
	if err != nil {
		b.Refuse(path, "%v", err)
	}
	if _, _, err := mime.ParseMediaType(f.mediaType); f.mediaType != "" && (err != nil || strings.ContainsAny(f.mediaType, "\r\n")) {
		b.Refuse(path+".contentType", "%q is not a media type such as image/png", f.mediaType)
	}
	return f
}

// decodeBase64 takes both alphabets, with or without padding and line breaks.
func decodeBase64(text string) ([]byte, error) {
	text = strings.NewReplacer("-", "+", "_", "/", " ", "").Replace(text)
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("%w; pass plain text as {text}", err)
	}
	return data, nil
}
