package render

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// A node is as much of a schema as an answer shows.
type node struct {
	// Ref names a schema that is not opened here, and Schema one that is.
	Ref    string `json:"$ref,omitempty"`
	Schema string `json:"schema,omitempty"`
	// SameAs is the part that already shows this nameless schema.
	SameAs string `json:"sameAs,omitempty"`
	// Type joins the types with "|". It is empty for any type.
	Type   string           `json:"type,omitempty"`
	Format string           `json:"format,omitempty"`
	Enum   []jsontext.Value `json:"enum,omitempty"`
	attributes
	Description string `json:"description,omitempty"`
	// needsLine marks an option of a union whose description would be lost in "a | b".
	needsLine bool

	Fields []field `json:"fields,omitempty"`
	// Folded marks an object whose fields are left out, though FieldNames may name them.
	Folded     bool     `json:"folded,omitzero"`
	FieldNames []string `json:"fieldNames,omitempty"`
	// More counts the enum values, fields or names that are left out at the end.
	More int `json:"more,omitzero"`

	Tuple  []*node `json:"prefixItems,omitempty"`
	Items  *node   `json:"items,omitzero"`
	Values *node   `json:"additionalProperties,omitzero"`
	Unions []union `json:"unions,omitempty"`
}

// attributes are what the text form puts in brackets after a type.
type attributes struct {
	Nullable   bool           `json:"nullable,omitzero"`
	Deprecated bool           `json:"deprecated,omitzero"`
	ReadOnly   bool           `json:"readOnly,omitzero"`
	WriteOnly  bool           `json:"writeOnly,omitzero"`
	Limits     limits         `json:"limits,omitempty"`
	Pattern    string         `json:"pattern,omitempty"`
	Default    jsontext.Value `json:"default,omitzero"`
	// Requires holds required names that are not among the fields.
	Requires      []string `json:"requires,omitempty"`
	Discriminator string   `json:"discriminator,omitempty"`
	// When holds the discriminator's values that select this option of a union.
	When  []string `json:"when,omitempty"`
	Fault string   `json:"fault,omitempty"`
}

type field struct {
	Name     string `json:"name"`
	Required bool   `json:"required,omitzero"`
	*node
}

type union struct {
	// Kind is oneOf, anyOf, or "subtypes" for the schemas that extend a base.
	Kind    string  `json:"kind"`
	Options []*node `json:"options"`
	More    int     `json:"more,omitzero"`
}

type limits []jsonschema.Limit

// MarshalJSONTo writes the limits as the members of an object.
func (l limits) MarshalJSONTo(enc *jsontext.Encoder) error {
	object := []byte{'{'}
	for _, limit := range l {
		object = append(rawjson.AppendName(object, limit.Keyword), limit.Value...)
	}
	return enc.WriteValue(append(object, '}'))
}

// elements returns the nodes of an array's items and a map's values.
func (n *node) elements() []*node {
	elements := slices.Clip(n.Tuple)
	for _, element := range []*node{n.Items, n.Values} {
		if element != nil {
			elements = append(elements, element)
		}
	}
	return elements
}
