package typedoc

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// isProject tells TypeDoc's output from other JSON. Releases before 0.24 wrote no variant.
func (r *reflection) isProject() bool {
	return r.Variant == "project" || slices.ContainsFunc(nonNil(r.Children), func(child *reflection) bool { return child.Kind != 0 })
}

// explain turns a failure to decode data into the reader's error. project holds what came before the fault.
func explain(err error, project *reflection, data []byte) error {
	// The variant is in the first lines, but the decoder may have stopped before it.
	head := bytes.Join(bytes.Fields(data[:min(len(data), 1024)]), nil)
	isProject := project.isProject() || bytes.Contains(head, []byte(`"variant":"project"`))
	mismatch, isMismatch := errors.AsType[*json.SemanticError](err)
	switch {
	case isMismatch && isProject:
		return fmt.Errorf("the value at %s is not what TypeDoc writes there; make the file again with `typedoc --json`", mismatch.JSONPointer)
	case !isMismatch && (isProject || beginsAsProject(data)):
		return err
	}
	return model.ErrOtherFormat
}

// beginsAsProject reports whether malformed JSON could be TypeDoc's output as far as it can be read.
// A tsconfig.json with comments could not.
func beginsAsProject(data []byte) bool {
	header := []string{"schemaVersion", "id", "name", "kind", "kindString", "flags", "originalName", "comment", "children"}
	dec := jsontext.NewDecoder(bytes.NewBuffer(data))
	token, err := dec.ReadToken()
	if err == nil && token.Kind() != '{' {
		return false
	}
	for err == nil {
		token, err = dec.ReadToken()
		if err != nil {
			break
		}
		if !slices.Contains(header, token.String()) {
			return false
		}
		err = dec.SkipValue()
	}
	fault, located := errors.AsType[*jsontext.SyntacticError](err)
	isComment := located && bytes.HasPrefix(data[min(int(fault.ByteOffset), len(data)):], []byte("/"))
	return !isComment
}
