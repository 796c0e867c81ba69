package tool

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// schema returns the JSON Schema of the arguments.
func (args arguments) schema() jsontext.Value {
	object := struct {
		Type       string    `json:"type"`
		Properties arguments `json:"properties"`
		Required   []string  `json:"required,omitempty"`
	}{Type: "object", Properties: args}
	for _, arg := range args {
		if arg.required {
			object.Required = append(object.Required, arg.name)
		}
	}
	encoded, err := json.Marshal(object, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic("tool: input struct has no schema: " + err.Error())
	}
	return encoded
}

// MarshalJSONTo writes the arguments as an object, in the order of the struct's fields.
func (args arguments) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, arg := range args {
		if err := enc.WriteToken(jsontext.String(arg.name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(enc, arg.property); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}
