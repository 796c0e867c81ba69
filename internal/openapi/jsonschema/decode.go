package jsonschema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// A decoder holds the keywords whose meaning depends on others.
type decoder struct {
	*keywords
	set                                                 *Set
	exclusiveMinimum, exclusiveMaximum, encoded, binary bool
	additionalItems, mapping                            tree.Node
}

func (s *Schema) decode() *keywords {
	k := &keywords{Shape: Shape{ID: s, Name: s.set.NameOf(s.node), Never: s.node.Kind() == 'f'}}
	d := decoder{keywords: k, set: s.set}
	onlyReference := s.set.dialect != Modern && s.node.Get("$ref").Kind() == '"'
	for name, value := range s.node.Members() {
		switch {
		case name == "$ref" || name == "$dynamicRef" || name == "$recursiveRef":
			d.reference(value)
		case d.annotation(name, value) || onlyReference:
		case d.structure(name, value):
		default:
			d.constraint(name, value)
		}
	}
	d.finish()
	return k
}

func (d *decoder) reference(ref tree.Node) {
	if ref.Kind() != '"' {
		return
	}
	if d.set.bundle.IsAmbiguous(ref) {
		d.unknownPart = true
		return
	}
	found, err := d.set.bundle.Resolve(ref)
	if err != nil {
		d.unknownPart = true
		d.Fault = fmt.Errorf("%s: %w", d.set.bundle.Place(ref), err)
		return
	}
	d.target = d.set.At(found)
	d.parts = append(d.parts, d.target)
}

// annotation reads the keywords that authors put beside a $ref in any dialect.
func (d *decoder) annotation(name string, value tree.Node) bool {
	switch name {
	case "title":
		d.Title = value.Text()
	case "description":
		d.Description = value.Text()
	case "default":
		d.Default = value
	case "example":
		d.Example = value
	case "examples":
		if first := value.At("/0"); first.Exists() && !d.Example.Exists() {
			d.Example = first
		}
	case "xml":
		d.XML = value
	case "readOnly":
		d.ReadOnly = value.Bool()
	case "writeOnly":
		d.WriteOnly = value.Bool()
	case "deprecated":
		d.Deprecated = value.Bool()
	case "nullable", "x-nullable":
		d.Nullable = d.Nullable || value.Bool()
	default:
		return false
	}
	return true
}

// structure reads the keywords that hold other schemas.
func (d *decoder) structure(name string, value tree.Node) bool {
	switch name {
	case "properties":
		d.Properties = d.properties(value)
	case "patternProperties":
		d.PatternProperties = d.properties(value)
	case "additionalProperties":
		d.Closed = value.Kind() == 'f'
		d.open = value.Kind() == 't'
		if value.Kind() == '{' {
			d.Additional = d.set.At(value)
		}
	case "items", "prefixItems":
		if value.Kind() == '[' {
			d.Tuple = d.schemas(value)
		} else {
			d.Items = d.set.At(value)
		}
	case "additionalItems":
		d.additionalItems = value
	case "allOf":
		d.parts = append(d.parts, d.schemas(value)...)
	case "oneOf", "anyOf":
		d.union(name == "oneOf", value)
	case "discriminator":
		d.Discriminator = value.Text() + value.Get("propertyName").Text()
		d.mapping = value.Get("mapping")
	case "not", "if", "then", "else", "contains", "propertyNames", "unevaluatedProperties", "unevaluatedItems",
		"dependencies", "dependentRequired", "dependentSchemas":
		d.Conditions = append(d.Conditions, value)
	default:
		return false
	}
	return true
}

func (d *decoder) constraint(name string, value tree.Node) {
	switch name {
	case "type":
		d.types(value)
	case "format":
		d.Format = value.Text()
	case "contentEncoding":
		d.encoded = value.Text() != "binary"
	case "contentMediaType":
		d.binary = d.binary || !strings.HasPrefix(value.Text(), "text/") && !strings.HasSuffix(value.Text(), "json")
	case "pattern":
		d.Pattern = value.Text()
	case "required":
		if value.Kind() == '[' {
			d.Required = value.Texts()
		}
	case "enum":
		d.enum(slices.Collect(value.Items()))
	case "const":
		d.enum([]tree.Node{value})
	case "uniqueItems":
		if value.Bool() {
			d.Limits = append(d.Limits, Limit{name, "true"})
		}
	case "exclusiveMinimum":
		d.exclusiveMinimum = value.Bool()
		d.limit(name, value)
	case "exclusiveMaximum":
		d.exclusiveMaximum = value.Bool()
		d.limit(name, value)
	case "minimum", "maximum":
		d.limit(name, value)
	case "multipleOf":
		if approximate(value.Text()) > 0 {
			d.limit(name, value)
		}
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		if count := strings.TrimSuffix(value.Text(), ".0"); prose.IsDigits(count) && len(count) < 19 {
			d.limit(name, value)
		}
	}
}

// limit keeps a number, even one written as a string, and ignores anything else.
func (d *decoder) limit(keyword string, value tree.Node) {
	text := strings.TrimSuffix(strings.TrimSpace(value.Text()), ".0")
	if number := jsontext.Value(text); value.Kind() == '0' || number.Kind() == '0' && number.IsValid() {
		d.Limits = append(d.Limits, Limit{keyword, text})
	}
}

func (d *decoder) types(value tree.Node) {
	d.binary = d.binary || value.Text() == "file"
	d.declared = typeNamed(value.Text())
	for item := range value.Items() {
		switch named := typeNamed(item.Text()); {
		case item.Kind() == 'n': // YAML's unquoted null
			d.declared |= Null
		case named == 0:
			d.declared = 0
			return
		default:
			d.declared |= named
		}
	}
}

func (d *decoder) enum(values []tree.Node) {
	d.Enum = make([]jsontext.Value, len(values))
	for i, value := range values {
		d.Enum[i] = value.Compact()
	}
}

func (d *decoder) schemas(list tree.Node) []*Schema {
	var schemas []*Schema
	for item := range list.Items() {
		schemas = append(schemas, d.set.At(item))
	}
	return schemas
}

func (d *decoder) properties(object tree.Node) []Property {
	properties := make([]Property, 0, object.Len())
	for name, value := range object.Members() {
		// "required: true" on the property itself is the habit of draft 3.
		properties = append(properties, Property{name, d.set.At(value), value.Get("required").Kind() == 't'})
	}
	return properties
}

func (d *decoder) union(exclusive bool, list tree.Node) {
	union := Union{Exclusive: exclusive}
	for option := range list.Items() {
		if option.Get("type").Text() == "null" && list.Len() > 1 {
			d.Nullable = true
		} else {
			union.Options = append(union.Options, Option{Schema: d.set.At(option)})
		}
	}
	switch len(union.Options) {
	case 0:
	case 1:
		d.parts = append(d.parts, union.Options[0].Schema)
	default:
		d.Unions = append(d.Unions, union)
	}
}
