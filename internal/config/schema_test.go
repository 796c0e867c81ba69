package config

import (
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/fields"
)

var update = flag.Bool("update", false, "rewrite docs/config.schema.json from the struct tags")

const schemaFile = "../../docs/config.schema.json"

// An editorSchema is a JSON Schema for completion in an editor.
type editorSchema struct {
	Draft       string                   `json:"$schema,omitempty"`
	Comment     string                   `json:"$comment,omitempty"`
	Ref         string                   `json:"$ref,omitempty"`
	Title       string                   `json:"title,omitempty"`
	Description string                   `json:"description,omitempty"`
	Type        any                      `json:"type,omitempty"`
	Enum        []string                 `json:"enum,omitempty"`
	Minimum     *int64                   `json:"minimum,omitzero"`
	Maximum     *int64                   `json:"maximum,omitzero"`
	Pattern     string                   `json:"pattern,omitempty"`
	Default     any                      `json:"default,omitzero"`
	Items       *editorSchema            `json:"items,omitzero"`
	MinItems    int                      `json:"minItems,omitzero"`
	Required    []string                 `json:"required,omitempty"`
	Properties  jsontext.Value           `json:"properties,omitzero"`
	Patterns    map[string]struct{}      `json:"patternProperties,omitempty"`
	Additional  any                      `json:"additionalProperties,omitzero"`
	Definitions map[string]*editorSchema `json:"definitions,omitempty"`
}

// commentKeys matches the names that [isComment] accepts.
var commentKeys = map[string]struct{}{"^([$_/#]|x-)": {}}

func objectSchema(structType reflect.Type) *editorSchema {
	object := fields.ObjectSchema(keysOf(structType), keySchema)
	return &editorSchema{Type: object.Type, Required: object.Required, Properties: object.Properties, Patterns: commentKeys, Additional: false}
}

func keySchema(f fields.Field) *editorSchema {
	own := f.Schema()
	s := &editorSchema{Description: own.Description, Type: own.Type, Enum: own.Enum, Minimum: own.Minimum, Maximum: own.Maximum}
	if value := f.Tag.Get("default"); value != "" {
		s.Default = value
		if own.Type != fields.String {
			s.Default = jsontext.Value(value)
		}
	}
	if f.Tag.Get("form") == "url" {
		s.Pattern = "^https?://"
	}
	switch {
	case own.Type == fields.Object:
		s.Patterns = commentKeys
		s.Additional = referenceTo(f.Item().Type)
	case own.Type == fields.Array && own.Items.Type == fields.Object:
		s.Items = referenceTo(f.Item().Type)
	case own.Type == fields.Array:
		s.Type = []fields.Kind{fields.Array, fields.String}
		s.Items = &editorSchema{Type: own.Items.Type, Enum: own.Items.Enum}
	}
	if f.Tag.Get("list") == "allow" {
		s.MinItems = 1
	}
	return s
}

func referenceTo(structType reflect.Type) *editorSchema {
	return &editorSchema{Ref: "#/definitions/" + structType.Name()}
}

func TestEditorSchemaIsCurrent(t *testing.T) {
	root := objectSchema(reflect.TypeFor[Server]())
	root.Draft = "http://json-schema.org/draft-07/schema#"
	root.Comment = "Generated: go test ./internal/config -run EditorSchema -update"
	root.Title = "apishelf config"
	root.Description = "The APIs and libraries that one apishelf server offers. Relative paths resolve against this file's folder."
	root.Definitions = map[string]*editorSchema{}
	for _, structType := range []reflect.Type{reflect.TypeFor[NamedAPI](), reflect.TypeFor[Library](), reflect.TypeFor[Source]()} {
		root.Definitions[structType.Name()] = objectSchema(structType)
	}
	text, err := json.Marshal(root, json.Deterministic(true), jsontext.WithIndent("  "))
	fixture.Check(t, err)
	want := string(text) + "\n"
	if *update {
		fixture.Write(t, schemaFile, want)
	}
	written, err := os.ReadFile(schemaFile)
	if err != nil || string(written) != want {
		t.Error("docs/config.schema.json is out of date; run go test ./internal/config -run EditorSchema -update")
	}
}

func TestEditorSchemaAgreesWithLoad(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	fixture.Check(t, err)
	for text, valid := range map[string]bool{
		`{"$schema": "x", "apis": {"//": "note", "a": {"spec": "a.json", "tags": "a,b", "header": ["A: b"], "retries": 0}}}`:          true,
		`{"libraries": [{"name": "a", "sources": [{"type": "disk", "origin": ".", "kind": "schema", "call": true, "tags": ["a"]}]}]}`: true,
		`{"apis": {"a": {}}}`:                                         false,
		`{"apis": {"a": {"spec": "a.json", "tags": []}}}`:             false,
		`{"apis": {"a": {"spec": "a.json", "timeoutMs": 0}}}`:         false,
		`{"apis": {"a": {"spec": "a.json", "readonly": true}}}`:       false,
		`{"apis": {"a": {"spec": "a.json"}}, "port": 70000}`:          false,
		`{"sources": [{"type": "disk", "origin": ".", "kind": "x"}]}`: false,
	} {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		fixture.Check(t, err)
		schemaErr := schema.Validate(value)
		_, loadErr := load(t, t.TempDir(), text)
		if (schemaErr == nil) != valid || (loadErr == nil) != valid {
			t.Errorf("%s\nthe schema says %v\nLoad says %v", text, schemaErr, loadErr)
		}
	}
}
