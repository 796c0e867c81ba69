package shelf

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// To decode a file and encode it again would drop its blank lines, and move or lose some comments. So this file
// rewrites only the lines of the one entry that changes.

// Users do not see errNotMapping: config.ParseShelf refuses the same text, and its better message is shown.
var errNotMapping = errors.New("it is not one YAML mapping")

// parse returns the mapping that a text holds.
func parse(text string) (*yaml.Node, error) {
	var doc yaml.Node
	if yaml.Load([]byte(text), &doc) != nil || len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, errNotMapping
	}
	return doc.Content[0], nil
}

// splice returns a text with the value at a path of keys replaced or added, or with a nil value removed.
func splice(text string, path []string, value *yaml.Node) (string, error) {
	mapping, err := parse(text)
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if !isBlockMapping(mapping) {
		return rewrite(lines, 0, len(lines), "", mapping, with(mapping, path, value))
	}
	end := len(lines)
	for {
		indent := strings.Repeat(" ", mapping.Content[0].Column-1)
		at := indexOf(mapping, path[0])
		if at < 0 {
			end = contentEnd(lines[:end], indent)
			return rewrite(lines, end, end, indent, &yaml.Node{}, with(&yaml.Node{}, path, value))
		}
		if at+2 < len(mapping.Content) {
			end = mapping.Content[at+2].Line - 1
		}
		if len(path) == 1 || !isBlockMapping(mapping.Content[at+1]) {
			entry := &yaml.Node{Kind: yaml.MappingNode, Content: mapping.Content[at : at+2]}
			return rewrite(lines, entry.Content[0].Line-1, contentEnd(lines[:end], indent), indent, entry, with(entry, path, value))
		}
		mapping = mapping.Content[at+1]
		path = path[1:]
	}
}

func isBlockMapping(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle == 0
}

// indexOf returns where a key is in a mapping's content, which alternates keys and values, or -1.
func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content) && mapping.Kind == yaml.MappingNode; i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// contentEnd returns where an entry at an indentation ends. Blank lines after it are not part of it, nor are comments
// that are indented no more than its key, since those describe the next entry.
func contentEnd(lines []string, indent string) int {
	end := len(lines)
	for ; end > 0; end-- {
		line := lines[end-1]
		if strings.TrimSpace(line) != "" && (!isComment(line) || strings.HasPrefix(line, indent+" ")) {
			break
		}
	}
	return end
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// with returns a copy of a mapping, in block style, with another value at a path.
func with(mapping *yaml.Node, path []string, value *yaml.Node) *yaml.Node {
	if len(path) == 0 {
		return value
	}
	changed := &yaml.Node{Kind: yaml.MappingNode, Anchor: mapping.Anchor}
	switch mapping.Kind {
	case yaml.MappingNode:
		changed.Content = slices.Clone(mapping.Content)
	case yaml.AliasNode:
		// A change to the anchor's own mapping would reach everything else that uses it.
		changed.Content = []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, mapping}
	}
	at := indexOf(changed, path[0])
	switch {
	case at < 0 && value != nil:
		changed.Content = append(changed.Content, textNode(path[0]), with(&yaml.Node{}, path[1:], value))
	case at >= 0 && value == nil && len(path) == 1:
		changed.Content = slices.Delete(changed.Content, at, at+2)
	case at >= 0:
		changed.Content[at+1] = with(changed.Content[at+1], path[1:], value)
	}
	return changed
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// rewrite puts a mapping's entries in place of the lines from start to end, which held old. Their comments stay,
// unless there is no entry left.
func rewrite(lines []string, start, end int, indent string, old, changed *yaml.Node) (string, error) {
	var written []string
	if len(changed.Content) > 0 {
		trailing := takeComments(old)
		encoded, err := yaml.Dump(changed, yaml.WithIndent(2), yaml.WithLineWidth(-1))
		if err != nil {
			return "", err
		}
		written = slices.DeleteFunc(slices.Clone(lines[start:end]), func(line string) bool { return !isComment(line) })
		for line := range strings.SplitSeq(strings.TrimSuffix(string(encoded), "\n"), "\n") {
			written = append(written, strings.Join(append([]string{indent + line}, trailing...), " "))
			trailing = nil
		}
	}
	return strings.Join(slices.Concat(lines[:start], written, lines[end:]), "\n") + "\n", nil
}

// takeComments clears the comments in a node, and returns those that follow something on its line.
func takeComments(n *yaml.Node) []string {
	var trailing []string
	if n.LineComment != "" {
		trailing = append(trailing, n.LineComment)
	}
	n.HeadComment = ""
	n.LineComment = ""
	n.FootComment = ""
	for _, child := range n.Content {
		trailing = append(trailing, takeComments(child)...)
	}
	return trailing
}
