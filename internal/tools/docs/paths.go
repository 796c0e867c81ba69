package docs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// cleanPath turns a path as a caller writes it into one relative to the root.
func cleanPath(name string) (string, error) {
	cleaned := path.Clean(strings.TrimLeft(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), "/"))
	if cleaned == ".." || strings.HasPrefix(cleaned, "../") {
		return "", fmt.Errorf("%s is outside the documentation; give a path as get_doc_index shows it", name)
	}
	return cleaned, nil
}

// looseKey ignores letter case, and the two ways in which file systems store accents.
func looseKey(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// find returns the file with the given path, or the only one that a link or a shorter path can mean.
func (c *corpus) find(name string) (*file, error) {
	name, err := cleanPath(name)
	if err != nil {
		return nil, err
	}
	if i, found := slices.BinarySearchFunc(c.files, name, func(f *file, name string) int { return strings.Compare(f.Name, name) }); found {
		return c.files[i], nil
	}
	link, _, _ := strings.Cut(looseKey(name), "#")
	link, _, _ = strings.Cut(link, ":") // the line, as search_docs shows it
	for _, means := range []func(key string) bool{
		func(key string) bool { return key == link },
		func(key string) bool { return stem(key) == link },
		func(key string) bool { return stem(key) == link+"/index" || stem(key) == link+"/readme" },
		func(key string) bool {
			return strings.HasSuffix(key, "/"+link) || strings.HasSuffix(stem(key), "/"+link)
		},
	} {
		switch found := subset.Of(c.files, func(f *file) bool { return means(looseKey(f.Name)) }); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return nil, fmt.Errorf("%s could be %s", name, suggest.List(names(found), 10))
		}
	}
	if len(c.below(name)) > 0 {
		return nil, fmt.Errorf("%s is a folder; list it with get_sub_index", name)
	}
	return nil, fmt.Errorf("no documentation file %s%s", name, pathHint(name, names(c.files)))
}

// pathHint suggests paths like name, or with a last part like its own.
func pathHint(name string, paths []string) string {
	byBase := map[string][]string{}
	var bases []string
	for _, p := range paths {
		base := stem(path.Base(p))
		bases = append(bases, base)
		byBase[base] = append(byBase[base], p)
	}
	var alike []string
	for _, base := range suggest.Closest(stem(path.Base(name)), bases, 3) {
		alike = append(alike, byBase[base]...)
	}
	if len(alike) == 0 {
		return suggest.Hint(name, paths)
	}
	if closest := suggest.Closest(name, alike, 3); len(closest) > 0 {
		alike = closest
	}
	return "; closest: " + suggest.List(alike, 3)
}

// below returns the files at any depth of a folder.
func (c *corpus) below(folder string) []*file {
	if folder == "." {
		return c.files
	}
	prefix := looseKey(folder) + "/"
	if exact := subset.Of(c.files, func(f *file) bool { return strings.HasPrefix(f.Name, folder+"/") }); len(exact) > 0 {
		return exact
	}
	return subset.Of(c.files, func(f *file) bool { return strings.HasPrefix(looseKey(f.Name), prefix) })
}

func (c *corpus) folders() (all []string) {
	seen := map[string]bool{".": true}
	for _, f := range c.files {
		for dir := path.Dir(f.Name); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			all = append(all, dir)
		}
	}
	return all
}

func names(files []*file) []string {
	all := make([]string, len(files))
	for i, f := range files {
		all[i] = f.Name
	}
	return all
}
