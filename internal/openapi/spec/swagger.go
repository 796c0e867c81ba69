package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// Swagger 2.0 describes a request's body with parameters in these locations.
const (
	inBody     Location = "body"
	inFormData Location = "formdata"
)

func collectionFormat(list tree.Node, usual Style) Serialization {
	s := Serialization{Style: usual}
	switch list.Get("collectionFormat").Text() {
	case "ssv":
		s.Style = SpaceDelimited
	case "tsv":
		s.Style = TabDelimited
	case "pipes":
		s.Style = PipeDelimited
	case "multi":
		s.Explode = true
	}
	if items := list.Get("items"); items.Get("type").Text() == "array" {
		s.Items = new(collectionFormat(items, Simple))
	}
	return s
}

// mediaTypes returns the operation's "consumes" or "produces", or else the spec's.
func (r reader) mediaTypes(field string) []string {
	return cmp.Or(r.Node().Get(field), r.src.root.Get(field)).Texts()
}

func (r reader) swaggerContent(field string, body tree.Node) Content {
	var content Content
	for _, mediaType := range r.mediaTypes(field) {
		content = append(content, &Media{Type: mediaType, Schema: r.src.schemas.At(body)})
	}
	if len(content) == 0 {
		content = Content{{Type: "application/json", Schema: r.src.schemas.At(body)}}
		if content[0].Schema.Shape().Format == "binary" {
			content[0].Type = "application/octet-stream"
		}
	}
	return content
}

func (r reader) readSwaggerBody(parameters []*Parameter) {
	var fields []*Parameter
	for _, p := range parameters {
		switch p.In {
		case inBody:
			r.Body = &Body{Description: p.Description, Required: p.Required, Content: r.swaggerContent("consumes", p.node.Get("schema"))}
		case inFormData:
			fields = append(fields, p)
		default:
		}
	}
	if len(fields) > 0 && r.Body == nil {
		r.Body = r.formBody(fields)
	}
}

func (r reader) formBody(fields []*Parameter) *Body {
	body := &Body{}
	hasFile := false
	var properties []jsonschema.Property
	encodings := map[string]Encoding{}
	for _, p := range fields {
		properties = append(properties, jsonschema.Property{Name: p.Name, Schema: p.Schema, Required: p.Required})
		body.Required = body.Required || p.Required
		if shape := p.Schema.Shape(); shape.Format == "binary" || shape.Items.Shape().Format == "binary" {
			hasFile = true
		} else if shape.Types.Has(jsonschema.Array) {
			encodings[p.Name] = Encoding{Serialization: p.Serialization}
		}
	}
	// A file can only travel in a multipart body, whatever else the operation says that it consumes.
	types := slices.DeleteFunc(r.mediaTypes("consumes"), func(mediaType string) bool {
		return Essence(mediaType) != MultipartType && (Essence(mediaType) != FormType || hasFile)
	})
	if len(types) == 0 && hasFile {
		types = []string{MultipartType}
	} else if len(types) == 0 {
		types = []string{FormType}
	}
	form := r.src.schemas.Object(properties)
	for _, mediaType := range types {
		body.Content = append(body.Content, &Media{Type: mediaType, Schema: form, Encodings: encodings})
	}
	return body
}

// swaggerServer joins schemes, host and basePath. What is missing is taken from the spec's own URL.
func (src *source) swaggerServer(schemes tree.Node) string {
	host := src.root.Get("host").Text()
	basePath := "/" + strings.TrimPrefix(src.root.Get("basePath").Text(), "/")
	listed := cmp.Or(schemes, src.root.Get("schemes")).Texts()
	switch {
	case host == "":
		return basePath
	case slices.Contains(listed, "https"):
		return "https://" + host + basePath
	case slices.Contains(listed, "http"):
		return "http://" + host + basePath
	default:
		return "//" + host + basePath
	}
}
