// Package config declares every setting once, as a tagged field, and merges and checks their values.
// Later layers win: the defaults, the config file, variables, flags.
//
// The json tag is a setting's key in the file, and gives its flag and its variable: timeoutMs is also
// --timeout-ms and APISHELF_TIMEOUT_MS. Beside the tags of package fields there are:
//
//	for:"calls"       which commands take the flag; see [Use]
//	group:"Calling"   its heading in the help
//	value:"N"         what the help calls its value
//	in:"flags"        it is no key of the file; in:"file" is no flag
//	env:"NAME"        a second variable; env:"-" is none at all
//	alias:"name"      a second flag
//	form:"url"        what its text is: a url, host, header, scope, pair, secret, path, or location (a path or URL)
//	scoped:"called"   the flag's value may begin with NAME=, for one of several APIs; see [Scope]
//	merge:"add"       a later layer adds to an earlier one, so that what either denies stays denied
//	zero:"none"       0 is kept as -1, since a zero field means the default
package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/json/fields"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// A Setting is a field of one of the structs of settings.
type Setting struct {
	*fields.Field
	// Flag has no dashes. It is also the setting's id, by which code names it.
	Flag string
	// Use says which commands the flag makes sense for.
	Use Use
}

// A Use says which commands a flag makes sense for.
type Use string

// The uses, each a value of the tag "for".
const (
	ForLoading Use = "loading"
	ForCalls   Use = "calls"
	ForTools   Use = "tools"
	ForServer  Use = "server"
)

// tables holds the settings of each struct type that has been asked for.
var tables sync.Map

// Of returns the settings of a struct type. They must not be changed.
func Of[T any]() []Setting { return settingsOf(reflect.TypeFor[T]()) }

func settingsOf(structType reflect.Type) []Setting {
	if known, ok := tables.Load(structType); ok {
		return known.([]Setting)
	}
	var all []Setting
	for _, f := range fields.Of(structType) {
		all = append(all, Setting{&f, flagOf(f.Name), Use(f.Tag.Get("for"))})
	}
	tables.Store(structType, all)
	return all
}

func flagOf(key string) string {
	var flag strings.Builder
	for _, r := range strings.ReplaceAll(key, "_", "-") {
		if unicode.IsUpper(r) {
			flag.WriteByte('-')
		}
		flag.WriteRune(unicode.ToLower(r))
	}
	return flag.String()
}

// Flags returns those settings of a struct type that are flags, and have one of the uses if any is given.
func Flags[T any](uses ...Use) []Setting {
	var flags []Setting
	for _, s := range Of[T]() {
		if (len(uses) == 0 || slices.Contains(uses, s.Use)) && s.Tag.Get("in") != "file" {
			flags = append(flags, s)
		}
	}
	return flags
}

// Form returns what the setting's text is, or "" for plain text.
func (s Setting) Form() string { return s.Tag.Get("form") }

// IsKey reports whether the config file has the setting.
func (s Setting) IsKey() bool { return s.Tag.Get("in") != "flags" }

// IsPinned reports whether the setting decides which tools there are and what they are called. Generated
// code has those built in, since its table of tools and its allowlist rest on them.
func (s Setting) IsPinned() bool { return s.Use == ForTools && !s.IsKey() }

// Names returns the flag and any alias.
func (s Setting) Names() []string { return strings.Fields(s.Flag + " " + s.Tag.Get("alias")) }

// Variables returns the environment variables that the flag reads, in order of precedence.
func (s Setting) Variables() []string {
	if s.Tag.Get("env") == "-" {
		return nil
	}
	return strings.Fields("APISHELF_" + strings.ToUpper(strings.ReplaceAll(s.Flag, "-", "_")) + " " + s.Tag.Get("env"))
}

// Arguments returns the words of a command line that give the flag a value.
func (s Setting) Arguments(text string) []string {
	if s.Kind() != fields.Boolean {
		return []string{"--" + s.Flag, text}
	}
	if isOn, _ := strconv.ParseBool(text); isOn {
		return []string{"--" + s.Flag}
	}
	return []string{"--" + s.Flag + "=false"}
}

// Meaning returns the setting's description with its default.
func (s Setting) Meaning() string {
	if value := s.Tag.Get("default"); value != "" {
		return s.Tag.Get("doc") + " (default: " + value + ")"
	}
	return s.Tag.Get("doc")
}

// SetDefaults gives each zero setting its default.
func SetDefaults[T any](settings *T) {
	value := reflect.ValueOf(settings).Elem()
	for _, s := range Of[T]() {
		s.SetDefault(value.FieldByIndex(s.Index))
	}
}

// An Error is a setting's wrong value, from a flag, a variable or a program.
type Error struct {
	// Setting is spelled as it was given.
	Setting string
	Err     error
}

func (e *Error) Error() string { return e.Setting + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// texts returns the strings in a setting of type string or []string, and none for any other type.
func texts(value reflect.Value) []reflect.Value {
	if value.Kind() == reflect.String {
		return []reflect.Value{value}
	}
	var all []reflect.Value
	if value.Type() == reflect.TypeFor[[]string]() {
		for i := range value.Len() {
			all = append(all, value.Index(i))
		}
	}
	return all
}

// checkForm refuses text that is not of the field's form. It quotes no URL, which may hold a secret.
func checkForm(f fields.Field, value reflect.Value) error {
	for _, text := range texts(value) {
		var err error
		switch f.Tag.Get("form") {
		case "url":
			_, err = httpclient.ParseWeb(text.String())
		case "host":
			_, err = httpclient.ParseHosts([]string{text.String()})
		case "scope":
			err = checkScope(text.String())
		case "pair":
			if strings.Index(text.String(), "=") < 1 {
				err = errors.New("want KEY=VALUE, as in audience=https://api.example.com")
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkScope(pair string) error {
	tag, prefix, _ := strings.Cut(pair, "=")
	if tag == "" || strings.ContainsAny(prefix, " =") || !strings.ContainsFunc(prefix, prose.IsAlphanumeric) {
		return fmt.Errorf("want a tag and the start of a variable's name, as in admin=ADMIN, got %q", pair)
	}
	return nil
}
