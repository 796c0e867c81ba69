package shelf

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// indexOf returns where a key is in a mapping's content, which alternates keys and values, or -1.
func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// put sets a key's value, and keeps the comments of the value that it replaces.
func put(mapping *yaml.Node, key string, value *yaml.Node) {
	at := indexOf(mapping, key)
	if at < 0 {
		mapping.Content = append(mapping.Content, textNode(key), value)
		return
	}
	keyNode := mapping.Content[at]
	old := mapping.Content[at+1]
	value.LineComment = old.LineComment
	old.LineComment = ""
	keyNode.HeadComment = joinComments(keyNode.HeadComment, commentsIn(old))
	mapping.Content[at+1] = value
}

// mappingAt returns the mapping under a key, which it makes if the key is missing, null or an alias.
func mappingAt(mapping *yaml.Node, key string) *yaml.Node {
	at := indexOf(mapping, key)
	if at < 0 {
		put(mapping, key, &yaml.Node{Kind: yaml.MappingNode})
		return mapping.Content[len(mapping.Content)-1]
	}
	value := mapping.Content[at+1]
	switch {
	case value.Kind == yaml.AliasNode:
		// A change to the anchor's own mapping would reach everything else that uses it.
		merge := &yaml.Node{Kind: yaml.ScalarNode, Value: "<<"}
		mapping.Content[at+1] = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{merge, value}}
	case value.Tag == "!!null" || value.Kind == yaml.MappingNode && len(value.Content) == 0:
		keyNode := mapping.Content[at]
		keyNode.LineComment = joinComments(keyNode.LineComment, value.LineComment)
		value.LineComment = ""
		put(mapping, key, &yaml.Node{Kind: yaml.MappingNode})
	}
	return mapping.Content[at+1]
}

// remove takes a key out, with the comments inside its value. Those above and below it stay, since they may
// be about its neighbours.
func remove(mapping *yaml.Node, key string) {
	at := indexOf(mapping, key)
	if at < 0 {
		return
	}
	keyNode := mapping.Content[at]
	kept := joinComments(keyNode.HeadComment, keyNode.FootComment, lastFootComment(mapping.Content[at+1]))
	mapping.Content = slices.Delete(mapping.Content, at, at+2)
	switch {
	case at < len(mapping.Content):
		next := mapping.Content[at]
		next.HeadComment = joinComments(kept, next.HeadComment)
	case at > 0:
		previous := mapping.Content[at-2]
		previous.FootComment = joinComments(previous.FootComment, kept)
	default:
		mapping.FootComment = joinComments(mapping.FootComment, kept)
	}
}

// lastFootComment returns the comment below a mapping, which the parser gives to its last key.
func lastFootComment(value *yaml.Node) string {
	if value.Kind != yaml.MappingNode || len(value.Content) == 0 {
		return value.FootComment
	}
	return joinComments(value.Content[len(value.Content)-2].FootComment, value.FootComment)
}

func commentsIn(n *yaml.Node) string {
	comments := []string{n.HeadComment, n.LineComment}
	for _, child := range n.Content {
		comments = append(comments, commentsIn(child))
	}
	return joinComments(append(comments, n.FootComment)...)
}

func joinComments(comments ...string) string {
	return strings.Join(slices.DeleteFunc(comments, func(comment string) bool { return comment == "" }), "\n")
}
