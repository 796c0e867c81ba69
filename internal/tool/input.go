package tool

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Definition describes a tool for [New]. Omit, Require and Choices adapt one input struct to how
// the server is configured.
type Definition struct {
	Name        string
	Description string
	Hints       Hints
	// Omit names arguments that the tool neither shows nor takes.
	Omit []string
	// Require names arguments that must be given, beyond those tagged so.
	Require []string
	// Choices lists the values of string arguments, in place of an enum tag.
	Choices map[string][]string
}

// New builds a tool whose schema, documentation and decoding all come from the struct In.
//
// Its fields, and those of embedded structs, may be strings, integers, booleans, pointers to those
// (to tell "not given" from zero), []string, or jsontext.Value for an object that run checks itself.
// The tags are:
//
//	json:"name"      the argument's name
//	doc:"…"          its description
//	required:"true"  it must be given
//	enum:"a,b"       its values, matched in any letter case
//	min:"0" max:"9"  the range of an integer
//	type:"any"       a jsontext.Value that need not be an object
//
// A null counts as not given, and a value that a client sent as a JSON string is decoded.
func New[In any](def Definition, run func(context.Context, In) (Result, error)) Tool {
	args := argumentsOf(reflect.TypeFor[In](), def)
	return Tool{
		Name:        def.Name,
		Description: def.Description,
		Hints:       def.Hints,
		Input:       args.schema(),
		Run: func(ctx context.Context, raw jsontext.Value) (Result, error) {
			var in In
			if err := args.decode(raw, reflect.ValueOf(&in).Elem()); err != nil {
				return Result{}, err
			}
			return run(ctx, in)
		},
	}
}

// Decode reads an object of arguments into In by the rules of [New], for one that a tool takes as JSON.
func Decode[In any](raw jsontext.Value) (In, error) {
	var in In
	err := argumentsOf(reflect.TypeFor[In](), Definition{}).decode(raw, reflect.ValueOf(&in).Elem())
	return in, err
}

type arguments []argument

type argument struct {
	name     string
	index    []int
	required bool
	property
}

// property is the JSON Schema of one argument.
type property struct {
	Type        string    `json:"type,omitempty"`
	Items       *property `json:"items,omitzero"`
	Enum        []string  `json:"enum,omitempty"`
	Minimum     *int64    `json:"minimum,omitzero"`
	Maximum     *int64    `json:"maximum,omitzero"`
	Description string    `json:"description,omitempty"`
}

func argumentsOf(input reflect.Type, def Definition) arguments {
	var args arguments
	for _, field := range reflect.VisibleFields(input) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || slices.Contains(def.Omit, name) {
			continue
		}
		arg := argument{
			name:     name,
			index:    field.Index,
			required: field.Tag.Get("required") == "true" || slices.Contains(def.Require, name),
			property: propertyOf(field),
		}
		if choices, ok := def.Choices[name]; ok {
			arg.Enum = choices
		}
		args = append(args, arg)
	}
	return args
}

func propertyOf(field reflect.StructField) property {
	p := property{Description: field.Tag.Get("doc"), Minimum: bound(field, "min"), Maximum: bound(field, "max")}
	if enum := field.Tag.Get("enum"); enum != "" {
		p.Enum = strings.Split(enum, ",")
	}
	goType := field.Type
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	switch kind := goType.Kind(); {
	case field.Tag.Get("type") == "any":
	case goType == reflect.TypeFor[jsontext.Value]():
		p.Type = "object"
	case kind == reflect.String:
		p.Type = "string"
	case kind == reflect.Bool:
		p.Type = "boolean"
	case kind == reflect.Int || kind == reflect.Int64:
		p.Type = "integer"
	case kind == reflect.Slice && goType.Elem().Kind() == reflect.String:
		p.Type, p.Items = "array", &property{Type: "string"}
	default:
		panic("tool: input field " + field.Name + " has the unsupported type " + field.Type.String())
	}
	return p
}

func bound(field reflect.StructField, tag string) *int64 {
	n, err := strconv.ParseInt(field.Tag.Get(tag), 10, 64)
	if err != nil {
		return nil
	}
	return &n
}
