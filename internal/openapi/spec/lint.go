package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// A Severity says what a diagnostic means for the spec's use.
type Severity string

// The severities.
const (
	// Error marks a part that is lost: an operation, or the schema behind a reference.
	Error Severity = "error"
	// Warning marks a mistake that is worked round.
	Warning Severity = "warning"
	// Note marks a mistake that changes nothing.
	Note Severity = "note"
)

// The codes of diagnostics, which stay the same from release to release.
const (
	codeDanglingReference    = "dangling-reference"
	codeMalformed            = "malformed"
	codePathParameter        = "path-parameter"
	codeMissingOperationID   = "missing-operation-id"
	codeDuplicateOperationID = "duplicate-operation-id"
	codeDuplicateKey         = "duplicate-key"
	codeUndeclaredScheme     = "undeclared-security-scheme"
	codeNoOperations         = "no-operations"
	codeOverlay              = "overlay"
	codeWrongExample         = "wrong-example"
)

// A Diagnostic is a located mistake in a spec.
type Diagnostic struct {
	Severity Severity
	Code     string
	At       tree.Node
	Message  string
}

// Fails reports whether the diagnostic fails a check: an error does, and in a strict check a warning.
func (d Diagnostic) Fails(strict bool) bool {
	return d.Severity == Error || strict && d.Severity == Warning
}

// String gives the diagnostic in the form that editors link: "file:line: severity code: message (pointer)".
func (d Diagnostic) String() string {
	return fmt.Sprintf("%s: %s %s: %s (#%s)", d.At.Place(), d.Severity, d.Code, d.Message, d.At.Pointer())
}

// Lost reports the paths and operations that are missing from the spec because they could not be
// read. Unlike [Spec.Lint] it costs nothing.
func (s *Spec) Lost() []Diagnostic { return s.lost }

// Lint reads the whole spec and returns its mistakes, the gravest first and then in the order of their lines.
func (s *Spec) Lint() []Diagnostic {
	l := linter{Spec: s, seen: map[diagnosticKey]bool{}, visited: map[*jsonschema.Schema]bool{}}
	l.add(s.lost...)
	if len(s.list.all()) == 0 {
		l.add(Diagnostic{Warning, codeNoOperations, s.root, "the spec has no operations under paths"})
	}
	for _, warning := range s.Bundle.Warnings {
		l.add(Diagnostic{Warning, codeOverlay, s.root, warning})
	}
	l.operations()
	for _, doc := range s.Bundle.Documents() {
		l.document(doc)
	}
	for _, definition := range s.Definitions() {
		if fault := definition.Schema.Shape().Fault; errors.Is(fault, jsonschema.ErrTooDeep) {
			l.add(Diagnostic{Error, codeMalformed, definition.Schema.Node(), fault.Error()})
		}
		l.schemaExamples(definition.Schema)
	}
	severities := []Severity{Error, Warning, Note}
	slices.SortStableFunc(l.found, func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity)),
			cmp.Compare(a.At.Document().Location, b.At.Document().Location),
			cmp.Compare(a.At.Line(), b.At.Line()))
	})
	return l.found
}

type linter struct {
	*Spec
	found   []Diagnostic
	seen    map[diagnosticKey]bool
	visited map[*jsonschema.Schema]bool
}

// A diagnosticKey identifies a mistake, so that one which many operations share is reported once.
type diagnosticKey struct {
	at      tree.Node
	message string
}

func (l *linter) add(diagnostics ...Diagnostic) {
	for _, d := range diagnostics {
		if key := (diagnosticKey{d.At, d.Message}); !l.seen[key] {
			l.seen[key] = true
			l.found = append(l.found, d)
		}
	}
}

func (l *linter) operations() {
	owners := map[string]*Operation{}
	for _, o := range l.Operations() {
		switch owner := owners[o.ID]; {
		case o.ID == "":
			l.add(Diagnostic{Warning, codeMissingOperationID, o.Node(), o.String() + " has no operationId"})
		case owner != nil:
			l.add(Diagnostic{Warning, codeDuplicateOperationID, o.Node(), fmt.Sprintf("%s shares operationId %q with %s", o, o.ID, owner)})
		default:
			owners[o.ID] = o
		}
		for alternative := range o.security().Items() {
			for name, scopes := range alternative.Members() {
				if l.schemes[name] == nil {
					l.add(Diagnostic{Warning, codeUndeclaredScheme, scopes, fmt.Sprintf("security scheme %q is not declared", name)})
				}
			}
		}
		l.add(o.Detail().Diagnostics...)
		l.operationExamples(o.Detail())
	}
}

func (l *linter) document(doc *tree.Document) {
	for _, hidden := range doc.Root().Duplicates() {
		l.add(Diagnostic{Warning, codeDuplicateKey, hidden, fmt.Sprintf("key %q comes again below, and the last one counts", hidden.Name())})
	}
	for ref := range doc.References() {
		if _, err := l.Bundle.Resolve(ref); err != nil {
			l.add(Diagnostic{danglingSeverity(ref), codeDanglingReference, ref, err.Error()})
		}
	}
}

// danglingSeverity makes a broken reference only a note inside an example or an extension, which nothing
// reads.
func danglingSeverity(ref tree.Node) Severity {
	for n := ref; n.Exists(); n = n.Parent() {
		name, parent := n.Name(), n.Parent().Name()
		unread := name == "example" || name == "examples" || strings.HasPrefix(name, "x-") && name != "x-ms-paths"
		if unread && parent != "properties" && parent != "schemas" && parent != "definitions" {
			return Note
		}
	}
	return Error
}
