// Package overlay applies OpenAPI Overlays, versions 1.0 and 1.1, to a spec.
//
// The result is a patch of the spec's own text, so that whatever no action touches keeps its order, its spelling
// and its line. The files of a split spec count as one document: a target passes through a reference to another file.
package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// An action is one change to all that a target selects.
type action struct {
	// node is the action in its overlay, and number its position there, from 1.
	node   tree.Node
	number int
	target *jsonpath.Path
	// An action removes, or else has one of update and copy, or does nothing.
	remove bool
	update tree.Node
	copy   *jsonpath.Path
}

func (a action) String() string {
	return fmt.Sprintf("%s: action %d (%s)", a.node.Place(), a.number, a.node.Get("target").Text())
}

// Apply returns what the overlays, taken in order, change in a spec, and warnings about actions that may not do
// what their author meant, such as one that matches nothing.
func Apply(spec *tree.Bundle, overlays []*tree.Document) (patches map[*tree.Document]tree.Patch, warnings []string, err error) {
	var actions []action
	for _, doc := range overlays {
		more, err := parse(doc.Root())
		if err != nil {
			return nil, nil, err
		}
		actions = append(actions, more...)
	}
	d := newDraft(spec)
	for _, a := range actions {
		warning, err := d.apply(a)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", a, err)
		}
		if warning != "" {
			warnings = append(warnings, fmt.Sprintf("%s %s", a, warning))
		}
	}
	return d.patches(), warnings, nil
}

func errorAt(n tree.Node, format string, args ...any) error {
	return fmt.Errorf("%s: %s", n.Place(), fmt.Sprintf(format, args...))
}

// parse refuses whatever could hide an action or change its meaning. It does not need the overlay's title and version.
func parse(root tree.Node) ([]action, error) {
	version := root.Get("overlay")
	if !version.Exists() {
		return nil, errorAt(root, `not an OpenAPI Overlay: it has no top-level "overlay" field, such as "1.1.0"`)
	}
	if !regexp.MustCompile(`^1\.[01](\.\d+)?$`).MatchString(version.Text()) {
		return nil, errorAt(version, "overlay version %.40s is not supported; use 1.0.0 or 1.1.0", version.Compact())
	}
	if hidden := root.Duplicates(); len(hidden) > 0 {
		return nil, errorAt(hidden[0], "%q comes again further down, which would hide this one; is a - missing before an action?", hidden[0].Name())
	}
	if err := checkNames(root, "overlay", "info", "extends", "actions"); err != nil {
		return nil, err
	}
	list := root.Get("actions")
	if list.Kind() != '[' || list.Len() == 0 {
		return nil, errorAt(cmp.Or(list, root), `"actions" must be a list of at least one action`)
	}
	var actions []action
	for item := range list.Items() {
		a, err := parseAction(item)
		if err != nil {
			return nil, err
		}
		a.number = len(actions) + 1
		actions = append(actions, a)
	}
	return actions, nil
}

func checkNames(object tree.Node, known ...string) error {
	for name, value := range object.Members() {
		if !slices.Contains(known, name) && !strings.HasPrefix(name, "x-") {
			return errorAt(value, "unknown field %q%s", name, suggest.Hint(name, known))
		}
	}
	return nil
}

func parseAction(n tree.Node) (action, error) {
	if err := checkNames(n, "target", "description", "update", "copy", "remove"); err != nil {
		return action{}, err
	}
	if !n.Get("target").Exists() {
		return action{}, errorAt(n, `an action needs a "target"`)
	}
	remove := n.Get("remove")
	if remove.Exists() && remove.Kind() != 't' && remove.Kind() != 'f' {
		return action{}, errorAt(remove, `"remove" must be true or false, without quotes`)
	}
	a := action{node: n, remove: remove.Bool(), update: n.Get("update")}
	if a.update.Exists() && n.Get("copy").Exists() && !a.remove {
		return action{}, errorAt(n.Get("copy"), `"update" and "copy" cancel each other out; make them two actions`)
	}
	var targetErr, copyErr error
	a.target, targetErr = parsePath(n.Get("target"))
	a.copy, copyErr = parsePath(n.Get("copy"))
	return a, errors.Join(targetErr, copyErr)
}

// parsePath returns nil for a field that is absent.
func parsePath(n tree.Node) (*jsonpath.Path, error) {
	if !n.Exists() {
		return nil, nil
	}
	if n.Kind() != '"' {
		return nil, errorAt(n, "%q must be a JSONPath, such as $.paths['/pets'].get", n.Name())
	}
	path, err := jsonpath.Parse(bracketNames(strings.TrimSpace(n.Text())))
	if err == nil {
		return path, nil
	}
	hint := ""
	if name := regexp.MustCompile(`\.([/$\d][^.\[\s]*)`).FindStringSubmatch(n.Text()); name != nil {
		hint = fmt.Sprintf("; write .%s as ['%s']", name[1], name[1])
	}
	return nil, errorAt(n, "%s %s is no JSONPath (RFC 9535): %s%s", n.Name(), n.Text(), strings.TrimPrefix(err.Error(), "jsonpath: "), hint)
}

var stringOrHyphenatedName = lazy.Regexp(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\.\.?[A-Za-z_]\w*-[\w-]*`)

// bracketNames turns .x-internal into ['x-internal']. RFC 9535 allows no hyphen there, but the examples of
// Overlay 1.0 have them, and it can mean nothing else.
func bracketNames(path string) string {
	if !strings.Contains(path, "-") {
		return path
	}
	return stringOrHyphenatedName().ReplaceAllStringFunc(path, func(text string) string {
		if name, isDescent := strings.CutPrefix(text, ".."); isDescent {
			return "..['" + name + "']"
		}
		if name, isChild := strings.CutPrefix(text, "."); isChild {
			return "['" + name + "']"
		}
		return text
	})
}
