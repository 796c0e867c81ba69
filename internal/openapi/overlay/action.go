package overlay

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// apply carries an action out. The warning, if any, follows the action's name.
func (d *draft) apply(a action) (warning string, err error) {
	targets := d.selectNodes(a.target, toOtherFiles)
	switch {
	case a.remove:
		return d.remove(targets, d.selectNodes(a.target, everywhere))
	case len(targets) == 0:
		return matchesNothing, nil
	case a.update.Exists():
		return "", d.mergeIntoAll(targets, a.update)
	case a.copy != nil:
		return "", d.copy(targets, d.selectNodes(a.copy, toOtherFiles))
	}
	return `does nothing, as it has no "update", "copy" or "remove: true"`, nil
}

const matchesNothing = "matches nothing"

// remove removes the targets. throughRefs is what the same path selects if it follows every $ref. Its further
// values are shared with other parts of the spec, so they stay, and the author gets a warning.
func (d *draft) remove(targets, throughRefs []*node) (warning string, err error) {
	parents := map[*node]bool{}
	for _, n := range targets {
		if n.parent == nil {
			return "", errors.New("the whole spec cannot be removed")
		}
		n.removed = true
		parents[n.parent] = true
	}
	for parent := range parents {
		parent.children = slices.DeleteFunc(parent.children, func(child *node) bool { return child.removed })
	}
	kept := slices.DeleteFunc(throughRefs, func(n *node) bool { return n.isGone() || !n.origin.Exists() })
	switch {
	case len(kept) > 0:
		return fmt.Sprintf("leaves %s that it would match only through a $ref, such as #%s (%s); target those where they are written",
			prose.Count(len(kept), "value"), kept[0].origin.Pointer(), kept[0].origin.Place()), nil
	case len(targets) == 0:
		return matchesNothing + ", so nothing is removed", nil
	}
	return "", nil
}

func (d *draft) copy(targets, sources []*node) error {
	if len(sources) != 1 {
		return fmt.Errorf(`"copy" must select one value, but selects %d`, len(sources))
	}
	text := sources[0].appendJSON(nil)
	isElsewhere := func(n *node) bool { return d.resolve(n, toOtherFiles).document() != sources[0].document() }
	if bytes.Contains(text, []byte(`"$ref"`)) && slices.ContainsFunc(targets, isElsewhere) {
		return errors.New(`a $ref would lead elsewhere if it were copied to another file; use "update"`)
	}
	copied, err := tree.ParseJSON("the copy", text)
	if err != nil {
		return err
	}
	return d.mergeIntoAll(targets, copied.Root())
}

func (d *draft) mergeIntoAll(targets []*node, update tree.Node) error {
	d.addedBytes += len(targets) * len(update.Raw())
	if d.addedBytes > textfile.MaxBytes {
		return fmt.Errorf("what the overlays add is %w", textfile.ErrTooLarge)
	}
	for _, n := range targets {
		if kindOf(n.value) != kindOf(targets[0].value) {
			return fmt.Errorf("the target selects both %s and %s; narrow it to one kind", kindOf(targets[0].value), kindOf(n.value))
		}
		if n.kind == '[' && update.Kind() != '[' {
			n.add("", update)
		} else if err := d.merge(n, update); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) merge(n *node, update tree.Node) error {
	if !update.Get("$ref").Exists() {
		n = d.resolve(n, toOtherFiles)
	}
	switch {
	case n.kind == 'n' || !n.isComposite() && !update.IsComposite():
		n.value = update
		n.kind = update.Kind()
		n.isOpen = false
	case n.kind != update.Kind():
		return fmt.Errorf("%s (line %d) cannot be merged into %s at %s; to replace that, remove it in an earlier action",
			kindOf(update), update.Line(), kindOf(n.value), n.value.Place())
	case update.Kind() == '[':
		for item := range update.Items() {
			n.add("", item)
		}
	default:
		return d.mergeMembers(n, update)
	}
	return nil
}

func (d *draft) mergeMembers(object *node, update tree.Node) error {
	for name, value := range update.Members() {
		switch member := object.member(name); {
		case member == nil:
			object.add(name, value)
		case value.Kind() == 'n' && member.isComposite():
			// The specification's own example has "components:" with nothing below it.
		default:
			if err := d.merge(member, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func kindOf(n tree.Node) string {
	switch n.Kind() {
	case '{':
		return "an object"
	case '[':
		return "an array"
	}
	return "a single value"
}
