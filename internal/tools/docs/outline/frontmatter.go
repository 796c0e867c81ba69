package outline

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

type metadata struct {
	title, description string
	slugs, keywords    []string
}

// Body returns a page without its front matter.
func Body(source string) string {
	_, start := frontMatter(source)
	return source[start:]
}

// frontMatter reads a leading YAML (---) or TOML (+++) block and returns where the body starts.
func frontMatter(source string) (metadata, int) {
	start := len(source) - len(strings.TrimLeft(source, "\n"))
	at := nextLine(source, start)
	fence := strings.TrimSpace(source[start:at])
	if fence != "---" && fence != "+++" {
		return metadata{}, 0
	}
	start = at
	for line := range strings.Lines(source[start:]) {
		if closer := strings.TrimRight(line, " \t\n"); closer == fence || closer == "..." {
			if block := source[start:at]; isFrontMatter(block) {
				return readMetadata(block), at + len(line)
			}
			break
		}
		at += len(line)
	}
	return metadata{}, 0
}

// isFrontMatter tells front matter from prose between two thematic breaks.
func isFrontMatter(block string) bool {
	for line := range strings.Lines(block) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			key, _, found := cutKeyValue(line)
			return line[0] == '[' || found && !strings.Contains(key, " ")
		}
	}
	return true
}

func readMetadata(block string) metadata {
	var m metadata
	var root yaml.Node
	if !isFlat(block) && yaml.Unmarshal([]byte(block), &root) == nil && len(root.Content) == 1 && root.Content[0].Kind == yaml.MappingNode {
		for pair := range slices.Chunk(root.Content[0].Content, 2) {
			m.set(pair[0].Value, pair[1].Value)
			for _, item := range pair[1].Content {
				m.set(pair[0].Value, item.Value)
			}
		}
		return m
	}
	// Also TOML, or the invalid YAML that people write, such as "title: Step 1: install".
	for line := range strings.Lines(block) {
		key, value, _ := cutKeyValue(line)
		m.set(key, value)
	}
	return m
}

// isFlat reports whether each line is a key with a plain value, which is not worth starting a YAML parser for.
func isFlat(block string) bool {
	return !strings.ContainsAny(block, `"'[{|>&*!#`) && !strings.Contains("\n"+block, "\n ") && !strings.Contains(block, "\n-")
}

// set takes a field of the front matter, an item of one, or an attribute of an AsciiDoc page.
func (m *metadata) set(key, value string) {
	switch key {
	case "title":
		m.title = cmp.Or(m.title, strings.Join(strings.Fields(value), " "))
	case "description":
		m.description = cmp.Or(m.description, value)
	case "keywords", "tags", "linkTitle", "sidebar_label", "navtitle":
		m.keywords = append(m.keywords, splitList(value)...)
	case "slug", "id", "url", "permalink", "aliases", "redirect_from", "page-aliases":
		m.slugs = append(m.slugs, splitList(value)...)
	}
}

// splitList splits a list as TOML or AsciiDoc writes it.
func splitList(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(`[], "'`, r) })
}

func cutKeyValue(line string) (key, value string, found bool) {
	at := strings.IndexAny(line, ":=")
	if at <= 0 {
		return "", "", false
	}
	return strings.TrimRight(line[:at], " "), strings.Trim(line[at+1:], " \t\n\"'"), true
}
