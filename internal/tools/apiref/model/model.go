// Package model is the one description of a programming interface that the
// TypeDoc, .NET and Go readers all produce. Values are immutable once a reader
// has returned them.
package model

import (
	"errors"
	"strings"
)

// ErrOtherFormat is what a reader returns for a file that is not meant as a reference, such as a package.json.
var ErrOtherFormat = errors.New("not an API reference")

// Package is an npm package, a .NET assembly or a Go package.
type Package struct {
	Name     string
	Language Language
	// Internal marks what other modules cannot import: an internal Go package, or a command.
	Internal bool
	Doc      Doc
	// Symbols holds types, functions and variables. A nested type is listed
	// here too, under a dotted name such as "Dictionary.Enumerator".
	Symbols []*Symbol
}

// Language names the language in which signatures are written.
type Language string

// The languages that have a reader.
const (
	TypeScript Language = "TypeScript"
	CSharp     Language = "C#"
	Go         Language = "Go"
)

// Symbol is a named thing: a type, a function, a variable or a member of a type.
type Symbol struct {
	Kind Kind
	// Namespace is the .NET namespace or TypeScript module; members have none.
	Namespace string
	Name      string
	// TypeParams is a type's parameter list as shown after its name: "<K, V>".
	TypeParams string
	// Decls has one entry for each overload, and is never empty.
	Decls []Decl
	// Members is for the readers to fill. Others call [Symbol.OwnMembers].
	Members []*Symbol
	// Bases names the types whose members this one has as well, where Members
	// does not repeat them.
	Bases []string
	// From names the type from which a member is inherited.
	From string
	// Aliases are the other names under which a top-level symbol is exported.
	Aliases []Export

	// storedMembers is set if the members are in an index file.
	storedMembers func() []*Symbol
}

// Export is a name under which a module exports a symbol.
type Export struct {
	Namespace, Name string
}

// Kind says what a symbol is, in the words of its language.
type Kind string

// The kinds of symbol.
const (
	Overview    Kind = "package" // stands for a package's own comment
	Class       Kind = "class"
	Interface   Kind = "interface"
	Struct      Kind = "struct"
	Enum        Kind = "enum"
	Type        Kind = "type"
	Namespace   Kind = "namespace"
	Function    Kind = "function"
	Variable    Kind = "variable"
	Constant    Kind = "constant"
	Constructor Kind = "constructor"
	Method      Kind = "method"
	Property    Kind = "property"
	Field       Kind = "field"
	Event       Kind = "event"
	Embedded    Kind = "embedded type"
)

// Decl is one declaration of a symbol with its documentation.
type Decl struct {
	Signature string
	// ID is what another declaration's Inherit.ID may name.
	ID string
	// OverrideKey is equal for a declaration and those that override or implement it.
	OverrideKey string
	// Inherit is set when documentation is to be taken from elsewhere.
	Inherit *Inherit
	Doc     Doc
}

// Inherit names the declaration whose documentation to use. An empty ID means
// the declaration that this one overrides or implements.
type Inherit struct {
	ID string
}

// Doc is a documentation comment, as Markdown.
type Doc struct {
	Text  string
	Notes []Note
}

// Note is a labelled part of a comment: a parameter, an exception, an example.
type Note struct {
	// Label is one of the constants below, or a tag of the source language.
	Label string
	// Subject is the parameter's name or the exception's type, if any.
	Subject string
	Text    string
}

// The labels that the readers share.
const (
	Param      = "param"
	TypeParam  = "type param"
	Returns    = "returns"
	Throws     = "throws"
	Example    = "example"
	Deprecated = "deprecated"
	// Group is the comment on a block of Go constants or variables.
	Group = "group"
)

// Empty reports whether the comment says nothing.
func (d Doc) Empty() bool { return d.Text == "" && len(d.Notes) == 0 }

// Note adds a note, unless it would say nothing.
func (d *Doc) Note(label, subject, text string) {
	if text != "" || label == Deprecated || label == Throws {
		d.Notes = append(d.Notes, Note{Label: label, Subject: subject, Text: text})
	}
}

// LastName returns what follows the last dot of a name, or all of a name without one.
func LastName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
