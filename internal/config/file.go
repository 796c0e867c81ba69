package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/json/fields"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// FileVersion is the newest format of a config file that this release reads. One with no "version" is of the first.
const FileVersion = 1

// A fileReader decodes the config file, and then checks what its fields mean together.
type fileReader struct {
	fields.Decoder
	// dir is the folder against which relative paths resolve.
	dir string
	// isShelf says that the file is the user's own, and cannot have come with a repository.
	isShelf  bool
	warnings []string
}

func (s *Server) read(file string) error {
	text, err := textfile.ReadFile(file, textfile.ReadText)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	doc, err := tree.Parse(file, text)
	if err != nil {
		return err
	}
	return s.decode(doc.Root(), &fileReader{dir: filepath.Dir(file)})
}

func (s *Server) decode(root tree.Node, r *fileReader) error {
	if spec.Is(root.Document()) {
		return fmt.Errorf("%s: this is an API spec, not a config file; pass it with --spec", root.Place())
	}
	if version, _ := strconv.Atoi(root.Get("version").Text()); version > FileVersion {
		return fmt.Errorf("%s: version %d is for a newer apishelf; upgrade to read this file", root.Get("version").Place(), version)
	}
	r.Decoder = fields.Decoder{Noun: "field", Literal: true, Fields: keysOf, IsComment: isComment, Finish: r.finish}
	r.Object(root, keysOf(reflect.TypeFor[Server]()), reflect.ValueOf(s).Elem())
	for _, hidden := range root.Duplicates() {
		r.warn(hidden, "ignored, as the field is set again below")
	}
	if port := s.Hosting.Port; port != nil && *port == 0 {
		s.Hosting.Port = nil // In the file, port 0 means stdio and not a free port.
	}
	var names Names
	for _, api := range s.APIs {
		r.Fail(root.Get("apis").Get(api.Name), names.Claim(api.Name))
	}
	s.Sources = r.checkSources(root.Get("sources"), s.Sources)
	r.checkLibraries(root.Get("libraries"), s.Libraries)
	s.Warnings = r.warnings
	var mistakes []error
	for _, problem := range r.Problems {
		mistakes = append(mistakes, fmt.Errorf("%s: %w", problem.At.Place(), problem))
	}
	return errors.Join(mistakes...)
}

// keysOf returns the settings of a struct type that the file has.
func keysOf(structType reflect.Type) []fields.Field {
	var keys []fields.Field
	for _, s := range settingsOf(structType) {
		if s.IsKey() {
			keys = append(keys, *s.Field)
		}
	}
	return keys
}

// isComment knows the usual stand-ins for a comment in JSON.
func isComment(name string) bool {
	return strings.IndexAny(name, "$_/#") == 0 || strings.HasPrefix(name, "x-")
}

func (r *fileReader) finish(f fields.Field, value reflect.Value) error {
	if f.Name == "tokenCommand" && !r.isShelf {
		return errors.New("a --config file may not run a program; pass --token-command, or save the API with 'apishelf add'")
	}
	form := f.Tag.Get("form")
	for _, text := range texts(value) {
		if form == "path" || form == "location" && !source.IsURL(text.String()) {
			text.SetString(source.Abs(r.dir, text.String()))
		}
	}
	return checkForm(f, value)
}

func (r *fileReader) warn(at tree.Node, message string) {
	r.warnings = append(r.warnings, at.Place()+": "+(&fields.Problem{At: at, Err: errors.New(message)}).Error())
}
