// Package shelf edits the user's own config file, which holds the saved APIs. An edit keeps the file's comments and layout, and
// is made under a lock that processes share. Package config reads the file.
package shelf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/sharedfile"
	"github.com/apishelf/apishelf/internal/json/fields"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// An Edit returns the shelf's text with a change.
type Edit func(text string) (string, error)

// Set adds an API, or changes one that is there. It writes the settings that the layer has values for, in place of any
// earlier ones. An empty value takes its key out.
func Set(name string, layer config.Layer) Edit {
	return func(text string) (_ string, err error) {
		for _, s := range config.Of[config.NamedAPI]() {
			if layer.Has(s.Flag) && err == nil {
				text, err = splice(text, []string{"apis", name, s.Name}, valueOf(s, layer))
			}
		}
		return text, err
	}
}

// valueOf returns a setting's value as the file has it, or nil if the layer has none that is not empty.
func valueOf(s config.Setting, layer config.Layer) *yaml.Node {
	var values []*yaml.Node
	for _, v := range layer {
		if v.Flag == s.Flag && v.Text != "" {
			values = append(values, nodesOf(s, v.Text)...)
		}
	}
	switch {
	case len(values) == 0:
		return nil
	case s.Kind() == fields.Array:
		return &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: values}
	default:
		return values[len(values)-1]
	}
}

// nodesOf returns one scalar for a flag's value, or one for each item of a list with commas.
func nodesOf(s config.Setting, text string) []*yaml.Node {
	if s.Kind() == fields.Boolean {
		isOn, _ := strconv.ParseBool(text) // The layer has been checked.
		text = strconv.FormatBool(isOn)
	}
	if s.Kind() == fields.Boolean || s.Kind() == fields.Integer {
		return []*yaml.Node{{Kind: yaml.ScalarNode, Value: text}}
	}
	if s.Tag.Get("list") == "" {
		return []*yaml.Node{textNode(text)}
	}
	var items []*yaml.Node
	for item := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(item) != "" {
			items = append(items, textNode(strings.TrimSpace(item)))
		}
	}
	return items
}

// Remove takes an API out.
func Remove(name string) Edit {
	return func(text string) (string, error) {
		root, err := parse(text)
		if err != nil {
			return "", err
		}
		var names []string
		if at := indexOf(root, "apis"); at >= 0 && root.Content[at+1].Kind == yaml.MappingNode {
			for entry := range slices.Chunk(root.Content[at+1].Content, 2) {
				names = append(names, entry[0].Value)
			}
		}
		if !slices.Contains(names, name) {
			return "", &config.NotSavedError{Name: name, Saved: names}
		}
		return splice(text, []string{"apis", name}, nil)
	}
}

// Apply makes an edit, unless the shelf would then have a mistake.
func (e Edit) Apply(ctx context.Context) error {
	file, err := config.ShelfFile()
	if err != nil {
		return err
	}
	unlock, err := sharedfile.Lock(ctx, file)
	if err != nil {
		return err
	}
	defer unlock()
	text, _, err := e.result(file)
	if err != nil {
		return err
	}
	return sharedfile.Replace(file, text)
}

// Preview returns the shelf as it would be after the edit.
func (e Edit) Preview() (*config.Server, error) {
	file, err := config.ShelfFile()
	if err != nil {
		return nil, err
	}
	_, edited, err := e.result(file)
	return edited, err
}

func (e Edit) result(file string) ([]byte, *config.Server, error) {
	text, err := textfile.ReadFile(file, textfile.ReadText)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	before := prose.UnixLines(string(text))
	if config.IsBlank(text) {
		before = strings.TrimLeft(fmt.Sprintf("%s\nversion: %d\n", before, config.FileVersion), "\n")
	}
	after, err := e(before)
	if bytes.Contains(text, []byte("\r\n")) {
		after = strings.ReplaceAll(after, "\n", "\r\n")
	}
	var edited *config.Server
	if err == nil {
		edited, err = config.ParseShelf(file, []byte(after))
	}
	if err == nil {
		return []byte(after), edited, nil
	}
	// A mistake that is there already is told with its place in the file as it stands.
	if _, earlier := config.ParseShelf(file, text); earlier != nil {
		return nil, nil, earlier
	}
	if _, isMissing := errors.AsType[*config.NotSavedError](err); isMissing {
		return nil, nil, err
	}
	return nil, nil, fmt.Errorf("the shelf is left as it was: %w", err)
}
