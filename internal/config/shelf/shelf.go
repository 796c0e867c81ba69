// Package shelf edits the user's own config file, which holds the saved APIs. An edit keeps the file's comments, and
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
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// An Edit changes the mapping of APIs.
type Edit func(apis *yaml.Node) error

// Set adds an API, or changes one that is there. It writes the settings that the layer has values for, in place of any
// earlier ones. An empty value takes its key out.
func Set(name string, layer config.Layer) Edit {
	return func(apis *yaml.Node) error {
		api := mappingAt(apis, name)
		for _, s := range config.Of[config.NamedAPI]() {
			var values []*yaml.Node
			for _, v := range layer {
				if v.Flag == s.Flag && v.Text != "" {
					values = append(values, nodesOf(s, v.Text)...)
				}
			}
			switch {
			case !layer.Has(s.Flag):
			case len(values) == 0:
				remove(api, s.Name)
			case s.Kind() == fields.Array:
				put(api, s.Name, &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: values})
			default:
				put(api, s.Name, values[len(values)-1])
			}
		}
		return nil
	}
}

// nodesOf returns a flag's value as the file has it: one scalar, or one for each item of a list with commas.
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
	return func(apis *yaml.Node) error {
		var names []string
		for i := 0; i < len(apis.Content); i += 2 {
			names = append(names, apis.Content[i].Value)
		}
		if !slices.Contains(names, name) {
			return &config.NotSavedError{Name: name, Saved: names}
		}
		remove(apis, name)
		return nil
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
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if config.IsBlank(text) {
		text = fmt.Appendf(bytes.TrimSpace(text), "\n\nversion: %d\n", config.FileVersion)
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil || len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		_, err := config.ParseShelf(file, text) // This one names the place.
		return nil, nil, errors.Join(fmt.Errorf("%s cannot be edited until it is mended", file), err)
	}
	if err := e(mappingAt(doc.Content[0], "apis")); err != nil {
		return nil, nil, err
	}
	var edited bytes.Buffer
	encoder := yaml.NewEncoder(&edited)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&doc), encoder.Close()); err != nil {
		return nil, nil, err
	}
	shelf, err := config.ParseShelf(file, edited.Bytes())
	if err != nil {
		// The places of a mistake that is there already are those of the file as it stands.
		if _, earlier := config.ParseShelf(file, text); earlier != nil {
			err = earlier
		}
		return nil, nil, fmt.Errorf("the shelf is left as it was: %w", err)
	}
	return edited.Bytes(), shelf, nil
}
