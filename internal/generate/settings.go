package generate

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
)

// BuiltIn returns the settings whose values go into generated code: all that hold no header and no path.
func BuiltIn() []config.Setting {
	return slices.DeleteFunc(config.Flags[config.API](), func(s config.Setting) bool { return s.Form() == "path" || s.Form() == "header" })
}

// builtIn clears the settings that [BuiltIn] does not list. It refuses a value that may hold a secret.
func builtIn(given config.API) (config.API, error) {
	var kept config.API
	if slices.ContainsFunc(given.TokenParams, auth.HoldsLiteralSecret) {
		return kept, errors.New("--token-param has what looks like a secret, which would be written into the code; write ${VARIABLE} in its place")
	}
	for _, s := range BuiltIn() {
		value := reflect.ValueOf(given).FieldByIndex(s.Index)
		reflect.ValueOf(&kept).Elem().FieldByIndex(s.Index).Set(value)
		if s.Form() != "url" {
			continue
		}
		if u, err := url.Parse(strings.TrimSpace(value.String())); err == nil && (u.User != nil || u.RawQuery != "" || u.Fragment != "") {
			return kept, fmt.Errorf("--%s has a login or a query, which may be a secret and would be written into the code; "+
				"leave it out, and give it to the server when that runs", s.Flag)
		}
	}
	return kept, nil
}

// literal returns the fields of a struct that are not zero, as the lines of a Go literal.
func literal(settings reflect.Value) string {
	var lines strings.Builder
	for field, value := range settings.Fields() {
		if field.IsExported() && !value.IsZero() {
			fmt.Fprintf(&lines, "\n%s: %s,", field.Name, expression(value))
		}
	}
	return lines.String() + "\n"
}

func expression(value reflect.Value) string {
	switch {
	case value.Kind() == reflect.Pointer:
		return "new(" + expression(value.Elem()) + ")"
	case value.Kind() == reflect.Struct:
		return value.Type().Name() + "{" + literal(value) + "}"
	case value.Type() == reflect.TypeFor[time.Duration]():
		return fmt.Sprintf("%d * time.Millisecond", time.Duration(value.Int()).Milliseconds())
	}
	return fmt.Sprintf("%#v", value.Interface())
}

// command returns the go:generate command that writes the output again. It runs in the package's folder,
// from which outDir leads to the output's.
func (in Input) command(packageDir, outDir string) string {
	record := func(location, variable string) string {
		return cmp.Or(strings.ReplaceAll(recordedLocation(location, packageDir), "$", "${DOLLAR}"), variable)
	}
	location := record(in.Location, "$SPEC")
	if in.IsSaved {
		location = in.Location
	}
	if in.Name != "" && (!in.IsSaved || in.Name != location) {
		location = in.Name + "=" + location
	}
	words := []string{"apishelf", "generate", "--spec", location, "--out-dir", outDir}
	for i, path := range in.Overlays {
		words = append(words, "--overlay", record(path, fmt.Sprint("$OVERLAY", i+1)))
	}
	for _, argument := range in.Arguments {
		words = append(words, strings.ReplaceAll(argument, "$", "${DOLLAR}"))
	}
	isPlain := regexp.MustCompile(`^[\w$./=:,@*+-]+$`).MatchString
	for i, word := range words {
		if !isPlain(word) {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// recordedLocation returns a spec's URL, or its path relative to a folder. It is empty where that would give away a
// secret or a path of this machine, and for a pipe.
func recordedLocation(location, from string) string {
	if source.IsURL(location) {
		if source.Redact(location) != location {
			return ""
		}
		return location
	}
	file := source.Abs("", location)
	from = source.Abs("", from)
	relative, err := filepath.Rel(from, file)
	if info, _ := os.Stat(file); err != nil || info != nil && !info.Mode().IsRegular() {
		return ""
	}
	// A path that climbs to a top-level folder, such as ../../me/specs under /home, reveals the absolute path.
	relative = filepath.ToSlash(relative)
	common := filepath.Join(from, strings.Repeat("../", strings.Count(relative, "../")))
	if parent := filepath.Dir(common); filepath.Dir(parent) == parent && strings.Contains(strings.TrimLeft(relative, "./"), "/") {
		return ""
	}
	return relative
}
