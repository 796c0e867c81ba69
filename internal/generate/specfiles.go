package generate

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// rootSpecFile is the name of the spec itself among its files.
const rootSpecFile = "openapi.json"

// A specCopy is a spec and the files that it refers to as JSON, with no trace of where they were.
type specCopy struct {
	// files are by path. References between them have been rewritten to those paths.
	files map[string][]byte
	// dangling describes the references to other files that led nowhere.
	dangling []string
}

func copySpec(bundle *tree.Bundle, withheld edits) specCopy {
	names := nameDocuments(bundle, withheld)
	c := specCopy{files: map[string][]byte{}}
	for doc, name := range names {
		changes := maps.Clone(withheld)
		for _, ref := range referencesOf(doc, withheld) {
			if target, err := bundle.Resolve(ref); err == nil {
				up := strings.Repeat("../", strings.Count(name, "/"))
				changes[ref] = rawjson.Quote(nil, (&url.URL{Path: up + names[target.Document()], Fragment: target.Pointer()}).String())
			} else if ref.Name() == "$ref" {
				c.dangling = append(c.dangling, fmt.Sprintf("%s: %v", ref.Place(), err))
			}
		}
		c.files[name] = unindent(doc.Edit(changes))
	}
	slices.Sort(c.dangling)
	return c
}

// referencesOf returns the strings that may name another file: each $ref, and what discriminators map to.
// It skips those that the edits remove.
func referencesOf(doc *tree.Document, withheld edits) []tree.Node {
	refs := slices.Collect(doc.References())
	for property := range doc.Strings("propertyName") {
		for _, ref := range property.Parent().Get("mapping").Members() {
			refs = append(refs, ref)
		}
	}
	return slices.DeleteFunc(refs, func(ref tree.Node) bool { return strings.HasPrefix(ref.Text(), "#") || withheld.covers(ref) })
}

// nameDocuments gives each document a path. A schema that is a whole file is named after it, so
// files keep their names where they can, and later files of the same name go into numbered folders.
func nameDocuments(bundle *tree.Bundle, withheld edits) map[*tree.Document]string {
	names := map[*tree.Document]string{bundle.Root: rootSpecFile}
	nameCounts := map[string]int{rootSpecFile: 1}
	// The order of the references, unlike that of the locations, is the same on every machine.
	for queue := []*tree.Document{bundle.Root}; len(queue) > 0; queue = queue[1:] {
		for _, ref := range referencesOf(queue[0], withheld) {
			target, err := bundle.Resolve(ref)
			if err != nil || names[target.Document()] != "" {
				continue
			}
			name := config.Stem(target.Document().Location) + ".json"
			if module.CheckFilePath(name) != nil || strings.ContainsAny(name[:1], "._") {
				name = "part.json" // The go command would not embed it.
			}
			folded := strings.ToLower(name)
			nameCounts[folded]++
			if nameCounts[folded] > 1 {
				name = fmt.Sprintf("%d/%s", nameCounts[folded], name)
			}
			names[target.Document()] = name
			queue = append(queue, target.Document())
		}
	}
	return names
}

// unindent drops the indentation, which is half of a typical spec and has to be read at each start.
// The lines stay, for diffs and for the places in messages. No JSON string spans two.
func unindent(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		out = append(append(out, bytes.TrimSpace(line)...), '\n')
	}
	return out
}

// serversBase returns as little of a spec's URL as its relative servers need, since the rest may
// be a secret. It is empty for a local file, and if every server is absolute.
func serversBase(s *spec.Spec) string {
	if !source.IsURL(s.Bundle.Root.Location) {
		return ""
	}
	whole := source.Redact(s.Bundle.Root.Location)
	u, err := url.Parse(whole)
	if err != nil {
		return ""
	}
	for _, base := range []string{"", u.ResolveReference(&url.URL{Path: "/"}).String(), u.ResolveReference(&url.URL{Path: "./"}).String()} {
		if moved, err := spec.ParseAt(s.Bundle, base); err == nil && slices.EqualFunc(s.Operations(), moved.Operations(), sameServers) {
			return base
		}
	}
	return whole
}

func sameServers(a, b *spec.Operation) bool { return slices.Equal(a.Servers(), b.Servers()) }
