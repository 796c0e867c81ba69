package generate

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/module"
	"golang.org/x/text/unicode/norm"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// maxNameLength keeps a name short enough to be the prefix of every tool.
const maxNameLength = 24

// words are an API's name in lower-case ASCII letters and digits, starting with a letter. Every
// identifier and file name in the output is made of them, so none needs escaping.
type words []string

// nameOf names an API as the user did, else after its file, else, for openapi.yaml and the like,
// after its title.
func nameOf(given string, s *spec.Spec) words {
	file := wordsOf(config.Stem(s.Bundle.Root.Location))
	if !slices.ContainsFunc(file, isDistinctive) {
		file = nil
	}
	for _, name := range []words{wordsOf(given), file, wordsOf(s.Title)} {
		if len(name) > 0 {
			return name
		}
	}
	return words{"api"}
}

func isDistinctive(word string) bool {
	bare := strings.TrimRight(word, "0123456789")
	return !slices.Contains([]string{
		"", "v", "api", "openapi", "oas", "swagger", "spec", "schema", "doc", "docs", "index", "json", "yaml", "stdin",
		"ui", "init", "initializer", "redoc", "scalar", "reference", "html", "js",
	}, bare)
}

func wordsOf(text string) words {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	all := prose.Alphanumerics(unaccented)
	if len(all) > 0 && all[0][0] <= '9' {
		all = slices.Insert(all, 0, "api")
	}
	for len(all) > 1 && len(strings.Join(all, "_")) > maxNameLength {
		all = all[:len(all)-1]
	}
	for i, word := range all {
		all[i] = word[:min(len(word), maxNameLength)]
	}
	return all
}

func (w words) join(separator string) string { return strings.Join(w, separator) }

// exported returns the words as part of a Go identifier.
func (w words) exported() string {
	var name strings.Builder
	for _, word := range w {
		if word == "api" {
			word = "API"
		}
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}

// isPackageName reports whether name can be both a folder and a package that others import.
func isPackageName(name string) bool {
	return token.IsIdentifier(name) && module.CheckImportPath(name) == nil && name[0] != '_' &&
		!slices.Contains([]string{"main", "init", "internal", "testdata", "vendor"}, name)
}

// checkModulePath refuses what "go mod init" would. What is left needs no quoting in any of our files.
func checkModulePath(modulePath string) error {
	if err := module.CheckImportPath(modulePath); err != nil {
		return fmt.Errorf("--module: %w; use a path such as github.com/me/petstore-mcp", err)
	}
	if _, _, ok := module.SplitPathVersion(modulePath); !ok || slices.Contains([]string{"go", "toolchain", "std", "cmd", "all", "tool", "work"}, modulePath) {
		return fmt.Errorf("--module: the go command does not accept %q; use a path such as github.com/me/petstore-mcp", modulePath)
	}
	return nil
}

// binaryOf returns the name that "go build" gives the command at the root of a module.
func binaryOf(modulePath string) string {
	withoutMajor, major, _ := module.SplitPathVersion(modulePath)
	if !strings.HasPrefix(major, "/") {
		withoutMajor = modulePath
	}
	return path.Base(withoutMajor)
}

// checkFolderPackage refuses a folder whose Go files, those of an earlier run aside, are of another package.
func checkFolderPackage(dir, name string) error {
	entries, _ := os.ReadDir(dir) // A folder that is missing or unreadable is for the writer to report.
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" || strings.HasSuffix(entry.Name(), ".mcp.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly)
		if err == nil && strings.TrimSuffix(file.Name.Name, "_test") != name {
			return fmt.Errorf("%s holds the package %s, not %s; give the generated package a folder of its own", dir, file.Name.Name, name)
		}
	}
	return nil
}
