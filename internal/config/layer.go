package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/fields"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// A Layer is the values that flags and variables give, as text and in order.
type Layer []Value

// A Value is one use of a flag, or one line of its variable.
type Value struct {
	Flag, Text string
	// Variable names where the text came from, and is empty for the command line.
	Variable string
}

// Has reports whether the layer has a value for a flag.
func (l Layer) Has(flag string) bool {
	return slices.ContainsFunc(l, func(v Value) bool { return v.Flag == flag })
}

// Without returns the layer without the values of some flags.
func (l Layer) Without(flags ...string) Layer {
	return slices.DeleteFunc(slices.Clone(l), func(v Value) bool { return slices.Contains(flags, v.Flag) })
}

// WithVariables adds the environment variables of the flags that have no value yet. An empty one counts as unset.
func (l Layer) WithVariables(flags []Setting, getenv func(string) string) Layer {
	l = slices.Clip(l)
	for _, s := range flags {
		for _, variable := range s.Variables() {
			text := getenv(variable)
			if text == "" || l.Has(s.Flag) {
				continue
			}
			lines := []string{text}
			if s.Kind() == fields.Array || s.Tag.Get("scoped") != "" {
				lines = prose.Lines(text)
			}
			for _, line := range lines {
				l = append(l, Value{s.Flag, line, variable})
			}
		}
	}
	return l
}

// A Flag is a setting as a parser of command lines takes it: a [flag.Value] that adds to a layer.
type Flag struct {
	Setting
	Layer *Layer
}

// Set records a value, which [Apply] checks.
func (f Flag) Set(text string) error {
	*f.Layer = append(*f.Layer, Value{Flag: f.Flag, Text: text})
	return nil
}

// String is empty, as [Setting.Meaning] has the default.
func (f Flag) String() string { return "" }

// IsBoolFlag reports whether the flag needs no value.
func (f Flag) IsBoolFlag() bool { return f.Kind() == fields.Boolean }

// A Scope picks one API's values out of the flags that may begin with NAME=. With several APIs each value
// needs a name, since a setting meant for one must never reach another. The zero scope is that of a
// command's only spec.
type Scope struct {
	Name string
	// Called names every API that is called, and Fetched every spec that is fetched with a header.
	Called, Fetched []string
}

// Apply writes a layer over the settings. It skips the flags that T does not have.
func Apply[T any](layer Layer, settings *T, scope Scope) error {
	for _, s := range Flags[T]() {
		values, err := scope.valuesOf(s, layer)
		if err != nil {
			return err
		}
		if err := s.apply(values, reflect.ValueOf(settings).Elem().FieldByIndex(s.Index)); err != nil {
			return err
		}
	}
	if api, ok := any(settings).(interface{ spellAsFlags() }); ok {
		api.spellAsFlags()
	}
	return nil
}

func (a *API) spellAsFlags() { a.spelling = asFlag }

func (s Setting) apply(values []Value, field reflect.Value) error {
	if len(values) == 0 {
		return nil
	}
	given := reflect.New(s.Type).Elem()
	for _, v := range values {
		err := s.Set(given, v.Text)
		if v.Text == "" && s.Type.Kind() == reflect.String && s.Enum == nil {
			continue // A script may pass an empty value for "none".
		}
		if err == nil {
			err = checkForm(*s.Field, given)
		}
		if err != nil {
			return v.errorOf(err)
		}
	}
	switch {
	case s.Tag.Get("zero") == "none" && given.IsZero():
		field.SetInt(-1)
	case s.Tag.Get("merge") != "add":
		field.Set(given)
	case s.Kind() == fields.Boolean:
		field.SetBool(field.Bool() || given.Bool())
	default:
		field.Set(reflect.ValueOf(s.joined(field.Interface().([]string), given.Interface().([]string))))
	}
	return nil
}

// joined puts two layers' lists together. Of two headers with one name, the later layer's wins.
func (s Setting) joined(earlier, later []string) []string {
	nameOf := func(line string) string {
		name, _, _ := strings.Cut(line, ":")
		return strings.ToLower(strings.TrimSpace(name))
	}
	kept := slices.DeleteFunc(slices.Clone(earlier), func(line string) bool {
		return s.Form() == "header" && slices.ContainsFunc(later, func(other string) bool { return nameOf(other) == nameOf(line) })
	})
	return append(kept, later...)
}

func (v Value) errorOf(err error) error { return &Error{cmp.Or(v.Variable, "--"+v.Flag), err} }

// valuesOf returns the values of a flag that apply to the API.
func (scope Scope) valuesOf(s Setting, layer Layer) ([]Value, error) {
	var own []Value
	for _, v := range layer {
		if v.Flag == s.Flag {
			own = append(own, v)
		}
	}
	if len(own) == 0 || s.Tag.Get("scoped") == "" {
		return own, nil
	}
	names := scope.Called
	if s.Tag.Get("scoped") == "fetched" {
		names = scope.Fetched
	}
	own, err := scope.pick(s, own, names)
	if len(own) > 1 && s.Kind() != fields.Array {
		return nil, own[1].errorOf(errors.New("is given more than once for one spec"))
	}
	return own, err
}

func (scope Scope) pick(s Setting, values []Value, names []string) ([]Value, error) {
	var own []Value
	sameNameCount := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name != scope.Name }))
	for _, v := range values {
		name, rest := s.CutScope(v.Text, names...)
		if err := checkNameAmong(name, names); err != nil {
			return nil, v.errorOf(err)
		}
		switch {
		case name == scope.Name && sameNameCount > 1:
			return nil, v.errorOf(fmt.Errorf("several specs are called %q; give each a name of its own", name))
		case name == "" || name == scope.Name:
			v.Text = rest
			own = append(own, v)
		}
	}
	return own, nil
}

// CutScope splits NAME= from the front of a flag's value, if the flag takes one. Specs are the names in use.
func (s Setting) CutScope(text string, specs ...string) (name, rest string) {
	name, rest = CutName(text)
	// In audience=shop, the first word is the pair's key and not a spec's name.
	isKey := s.Form() == "pair" && (!slices.Contains(specs, name) || !strings.Contains(rest, "="))
	if isKey || s.Tag.Get("scoped") == "" {
		return "", text
	}
	return name, rest
}

// checkNameAmong refuses the NAME of a value unless it picks one of the specs. It may be empty if there is only one.
func checkNameAmong(name string, specs []string) error {
	switch {
	case name != "" && !slices.Contains(specs, name):
		return fmt.Errorf("no spec is called %q%s", name, suggest.Hint(name, specs))
	case name == "" && len(specs) > 1:
		return fmt.Errorf("with several specs, begin its value with the spec's name: %s=…", strings.Join(specs, "=… or "))
	}
	return nil
}

// Common returns the settings that the layer gives every API. It skips the flags that take a NAME= prefix.
func (l Layer) Common() (Served, error) {
	var scoped []string
	for _, s := range Flags[Served]() {
		if s.Tag.Get("scoped") != "" {
			scoped = append(scoped, s.Flag)
		}
	}
	var common Served
	err := Apply(l.Without(scoped...), &common, Scope{})
	SetDefaults(&common)
	return common, err
}

// CutName splits NAME= from the front of a value. A URL, a path with a folder or a header has no name.
func CutName(value string) (name, rest string) {
	name, rest, found := strings.Cut(value, "=")
	if !found || name == "" || strings.ContainsAny(name, `/\: `) {
		return "", value
	}
	return name, rest
}

// CutPathName is [CutName] for a value that may be the name of a file with "=" in it.
func CutPathName(value string) (name, path string) {
	if _, err := os.Stat(value); err == nil {
		return "", value
	}
	return CutName(value)
}
