package xmldoc

import (
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// id is a parsed documentation ID, such as "M:Ns.List`1.Add(`0)". The format
// is that of the C# specification's annex on documentation comments.
type id struct {
	kind   byte // T, M, P, F, E or N
	path   string
	params []string
	result string // of a conversion operator
}

func parseID(text string) id {
	var d id
	if len(text) > 2 && text[1] == ':' {
		d.kind = text[0]
		text = text[2:]
	}
	text, d.result, _ = strings.Cut(text, "~")
	path, params, _ := strings.Cut(text, "(")
	d.path = path
	d.params = splitOutside(strings.TrimSuffix(params, ")"), ',')
	return d
}

// cutLast splits a dotted path before its last name.
func cutLast(path string) (parent, name string) {
	parts := splitOutside(path, '.')
	if len(parts) < 2 {
		return "", path
	}
	name = parts[len(parts)-1]
	return path[:len(path)-len(name)-1], name
}

// splitOutside splits text at each separator that no brackets enclose.
func splitOutside(text string, separator byte) (parts []string) {
	if text == "" {
		return nil
	}
	depth, start := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '{' || c == '[' || c == '(' || c == '<':
			depth++
		case c == '}' || c == ']' || c == ')' || c == '>':
			depth--
		case c == separator && depth == 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}

// cutArity splits "List`1" into the name and its number of type parameters.
func cutArity(name string) (string, int) {
	const most = 64 // far above any real declaration; a damaged file must not cost memory
	at := strings.LastIndexByte(name, '`')
	arity, err := strconv.Atoi(name[at+1:])
	if at < 0 || err != nil || arity < 0 || arity > most {
		return name, 0
	}
	return strings.TrimRight(name[:at], "`"), arity
}

// generics holds the names of the type parameters in scope, which an ID gives by position.
type generics struct{ ofType, ofMethod []string }

// write turns a type as IDs spell it into C#, without namespaces:
// "System.Func{`0,System.Int32}@" becomes "ref/out Func<T, int>".
func (g generics) write(text string) string {
	var out strings.Builder
	text, byReference := strings.CutSuffix(text, "@")
	if byReference {
		out.WriteString("ref/out ") // an ID does not say which
	}
	text = strings.ReplaceAll(text, "0:", "") // lower bounds of a multi-dimensional array
	var closers []string
	inArray := false
	for text != "" {
		end := strings.IndexAny(text, "{}[],*")
		if end < 0 {
			end = len(text)
		}
		name, mark := text[:end], text[end:min(end+1, len(text))]
		text = text[end+len(mark):]
		switch {
		case mark == "{" && name == "System.Nullable":
			name = ""
			mark = ""
			closers = append(closers, "?")
		case mark == "{" && name == "System.ValueTuple":
			name = ""
			mark = "("
			closers = append(closers, ")")
		case mark == "{":
			mark = "<"
			closers = append(closers, ">")
		case mark == "}" && len(closers) > 0:
			mark = closers[len(closers)-1]
			closers = closers[:len(closers)-1]
		case mark == "[" || mark == "]":
			inArray = mark == "["
		case mark == "," && !inArray:
			mark = ", "
		}
		out.WriteString(g.simpleName(name) + mark)
	}
	return out.String()
}

func (g generics) simpleName(name string) string {
	if strings.HasPrefix(name, "`") {
		names := g.ofType
		if strings.HasPrefix(name, "``") {
			names = g.ofMethod
		}
		if n, err := strconv.Atoi(strings.TrimLeft(name, "`")); err == nil && n >= 0 && n < len(names) {
			return names[n]
		}
		return "T"
	}
	if word := keyword(name); word != "" {
		return word
	}
	if strings.HasPrefix(name, ".") { // nested in a generic type
		return name
	}
	return model.LastName(name)
}

// keyword returns the C# keyword for a built-in type, or "".
func keyword(name string) string {
	name, builtIn := strings.CutPrefix(name, "System.")
	if !builtIn {
		return ""
	}
	switch name {
	case "String", "Object", "Char", "Byte", "SByte", "Double", "Decimal", "Void":
		return strings.ToLower(name)
	case "Boolean":
		return "bool"
	case "Single":
		return "float"
	case "Int16":
		return "short"
	case "Int32":
		return "int"
	case "Int64":
		return "long"
	case "UInt16", "UInt32", "UInt64":
		return "u" + keyword("System."+name[1:])
	}
	return ""
}

// placeholders names type parameters that the documentation leaves unnamed.
func placeholders(arity int) []string {
	if arity == 1 {
		return []string{"T"}
	}
	names := make([]string, arity)
	for i := range names {
		names[i] = "T" + strconv.Itoa(i+1)
	}
	return names
}

// shortRef writes the target of a cref as a reader would: "List<T>.Add".
func shortRef(cref string) string {
	d := parseID(cref)
	if d.kind == 'N' || d.kind == '!' || d.kind == 0 {
		return strings.NewReplacer("{", "<", "}", ">").Replace(d.path)
	}
	parent, name := cutLast(d.path)
	name, arity := cutArity(name)
	if d.kind == 'T' {
		return name + model.TypeList(placeholders(arity))
	}
	owner := shortRef("T:" + parent)
	if name == "#ctor" {
		return owner
	}
	return owner + "." + name
}
