package script

import (
	"errors"
	"math/big"
	"reflect"
	"strings"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"

	"github.com/apishelf/apishelf/internal/text/lazy"
)

// fileName is the script's name in stack traces.
const fileName = "script"

// wrapping matches what models put around code: a Markdown fence, and the start of a module.
var wrapping = lazy.Regexp("^\\s*(```[a-z]*|export default )|\n```\\s*$")

// compile returns a program whose value is an async function. The code starts on its first line, so lines keep their numbers.
func compile(code string) (*sobek.Program, *Error) {
	code = wrapping().ReplaceAllStringFunc(code, func(match string) string { return strings.Repeat("\n", strings.Count(match, "\n")) })
	const start, end = "(async function () { ", "\n})"
	// An expression is tried first, since {a: 1} and function () {} mean something else as statements.
	tree, err := parse(start + "return (" + strings.TrimRight(code, "; \t\r\n") + "\n)" + end)
	if err != nil {
		tree, err = parse(start + code + end)
	}
	if err != nil {
		return nil, syntaxError(code, err)
	}
	if hasLongDigits(code) {
		keepDigits(reflect.ValueOf(tree.Body))
	}
	program, err := sobek.CompileAST(tree, false)
	if err != nil {
		return nil, syntaxError(code, err)
	}
	return program, nil
}

func parse(source string) (*ast.Program, error) {
	return parser.ParseFile(nil, fileName, source, 0, parser.WithDisableSourceMaps)
}

func syntaxError(code string, err error) *Error {
	failure := &Error{Message: err.Error()}
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		failure = &Error{Message: list[0].Message, Line: list[0].File.Position(list[0].Offset).Line}
	}
	if refusal, ok := errors.AsType[*sobek.CompilerSyntaxError](err); ok && refusal.File != nil {
		failure = &Error{Message: refusal.Message, Line: refusal.File.Position(refusal.Offset).Line}
	}
	failure.Line = min(failure.Line, strings.Count(strings.TrimRight(code, "\n"), "\n")+1)
	failure.Message = "SyntaxError: " + failure.Message + "; write the body of an async function in plain JavaScript, " +
		"with no type annotation, import or export"
	return failure
}

// hasLongDigits reports whether a text may hold an integer past 2^53.
func hasLongDigits(text string) bool {
	run := 0
	for _, c := range []byte(text) {
		run++
		if c < '0' || c > '9' {
			run = 0
		}
		if run == len("9007199254740992") {
			return true
		}
	}
	return false
}

// keepDigits makes each integer past 2^53 in a syntax tree a BigInt, as it would be in a response.
// Otherwise id === 9007199254740993 would compare with a rounded number. The parser has no walker.
func keepDigits(node reflect.Value) {
	switch node.Kind() {
	case reflect.Slice:
		for i := range node.Len() {
			keepDigits(node.Index(i))
		}
	case reflect.Struct:
		for field, value := range node.Fields() {
			if field.IsExported() && field.Name != "DeclarationList" { // That list repeats parts of the tree.
				keepDigits(value)
			}
		}
	case reflect.Interface:
		keepDigits(node.Elem())
	case reflect.Pointer:
		if number, ok := reflect.TypeAssert[*ast.NumberLiteral](node); ok && number != nil {
			if exact, ok := new(big.Int).SetString(number.Literal, 10); ok && exact.BitLen() > 53 {
				number.Value = exact
			}
		}
		keepDigits(node.Elem())
	}
}
