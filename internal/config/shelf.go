package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// ShelfFile returns the path of the user's own config file, which need not exist.
func ShelfFile() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("the shelf has no folder: %w", err)
	}
	return filepath.Join(dir, "apishelf", "config.yaml"), nil
}

// ReadShelf returns what the user has saved, without defaults.
func ReadShelf() (*Server, error) {
	file, err := ShelfFile()
	if err != nil {
		return &Server{}, nil //nolint:nilerr // A user with no config folder has saved nothing.
	}
	text, err := textfile.ReadFile(file, textfile.ReadText)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return ParseShelf(file, text)
}

// ParseShelf is [ReadShelf] for the text of a file.
func ParseShelf(file string, text []byte) (*Server, error) {
	s := &Server{}
	if IsBlank(text) {
		return s, nil
	}
	doc, err := tree.Parse(file, text)
	if err != nil {
		return nil, err
	}
	if err := s.decode(doc.Root(), &fileReader{dir: filepath.Dir(file), isShelf: true}); err != nil {
		return nil, err
	}
	for i, api := range s.APIs {
		s.APIs[i].Saved = &api
	}
	return s, nil
}

// IsBlank reports whether the text of a shelf holds nothing but comments.
func IsBlank(text []byte) bool {
	for _, line := range prose.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' {
			return false
		}
	}
	return true
}

// APINames returns the names of the APIs that have one.
func (s *Server) APINames() []string {
	var names []string
	for _, api := range s.APIs {
		names = append(names, api.Name)
	}
	return names
}

// SavedAPI returns the API on the shelf that has a name.
func SavedAPI(name string) (NamedAPI, error) {
	shelf, err := ReadShelf()
	if err != nil {
		return NamedAPI{}, err
	}
	at := slices.Index(shelf.APINames(), name)
	if at < 0 {
		return NamedAPI{}, &NotSavedError{name, shelf.APINames()}
	}
	return shelf.APIs[at], nil
}

// A NotSavedError says that the shelf has no API of a name.
type NotSavedError struct {
	Name string
	// Saved are the names that it has.
	Saved []string
}

func (e *NotSavedError) Error() string {
	return fmt.Sprintf("the shelf has no API %q%s; save one with 'apishelf add NAME URL'", e.Name, suggest.Hint(e.Name, e.Saved))
}

// FindSpec returns the API that a user means by a spec's location: a saved one, unless a file has that name.
func FindSpec(location string) (NamedAPI, error) {
	unsaved := NamedAPI{Spec: location}
	if !IsName(location) {
		return unsaved, nil
	}
	info, statErr := os.Stat(location)
	if statErr == nil && !info.IsDir() {
		return unsaved, nil
	}
	saved, err := SavedAPI(location)
	if missing, ok := errors.AsType[*NotSavedError](err); ok {
		if statErr == nil || len(missing.Saved) == 0 || strings.Contains(location, ".") {
			return unsaved, nil // It was meant as a file, and loading it will say what is wrong.
		}
		return unsaved, fmt.Errorf("no such file, and %w", err)
	}
	return saved, err
}

// addShelf adds the saved APIs and libraries and, if there is no other config file, the shelf's other settings.
func (s *Server) addShelf(isOnlyFile bool) error {
	shelf, err := ReadShelf()
	switch {
	case err != nil:
		return err
	case len(shelf.APIs)+len(shelf.Libraries)+len(shelf.Sources) == 0:
		return &Error{"--shelf", errors.New("the shelf is empty; save an API with 'apishelf add NAME URL'")}
	case isOnlyFile:
		*s = *shelf
		return nil
	}
	for _, lib := range shelf.Libraries {
		if slices.ContainsFunc(s.Libraries, func(other Library) bool { return other.Name == lib.Name }) {
			return fmt.Errorf("both the shelf and --config have a library called %q; rename one", lib.Name)
		}
	}
	s.APIs = append(s.APIs, shelf.APIs...)
	s.Libraries = append(s.Libraries, shelf.Libraries...)
	s.Sources = append(s.Sources, shelf.Sources...)
	s.Warnings = append(s.Warnings, shelf.Warnings...)
	return nil
}

// findSavedSpecs moves each --spec that names a saved API to the APIs.
func (s *Server) findSavedSpecs() error {
	var unsaved []string
	for _, value := range s.Specs {
		name, location := CutPathName(value)
		api, err := FindSpec(location)
		switch {
		case err != nil:
			return err
		case api.Saved == nil:
			unsaved = append(unsaved, value)
		case name != "":
			api.Name = name
			s.APIs = append(s.APIs, api)
		case !s.Shelf:
			s.APIs = append(s.APIs, api)
		}
	}
	s.Specs = unsaved
	return nil
}
