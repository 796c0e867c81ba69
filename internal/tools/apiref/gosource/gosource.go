// Package gosource reads the exported API of a Go package from its source,
// through go/doc. Nothing is built, so dependencies need not be present.
package gosource

import (
	"cmp"
	"go/ast"
	"go/build/constraint"
	"go/doc"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// Wanted reports whether the file at a slash-separated path can add to a
// package's documentation. Of test files, only those named for examples do.
func Wanted(file string) bool {
	for part := range strings.SplitSeq(file, "/") {
		if part == "testdata" || part == "vendor" || strings.HasPrefix(part, "_") {
			return false
		}
	}
	name := path.Base(file)
	return strings.HasSuffix(name, ".go") && (!strings.HasSuffix(name, "_test.go") || strings.Contains(name, "example"))
}

// Folder gathers the files of one folder.
type Folder struct {
	positions *token.FileSet
	files     []*ast.File
	// commandDoc is the package comment of the files of package main.
	commandDoc string
}

// NewFolder returns a folder with no files.
func NewFolder() *Folder { return &Folder{positions: token.NewFileSet()} }

// Add parses one file. The files of every platform count, so that the result
// does not depend on the machine that reads them.
func (f *Folder) Add(name string, source []byte) error {
	file, err := parser.ParseFile(f.positions, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || ignored(file) {
		return err
	}
	if file.Name.Name != "main" {
		f.files = append(f.files, file)
	} else if file.Doc != nil {
		f.commandDoc += file.Doc.Text() + "\n"
	}
	return nil
}

func ignored(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() > file.Package {
				return false
			}
			if expr, err := constraint.Parse(c.Text); err == nil && expr.String() == "ignore" {
				return true
			}
		}
	}
	return false
}

// Package converts the files added. It is named dir, or by its package clause
// if dir is ".". A command has its comment and no symbols.
func (f *Folder) Package(dir string) (*model.Package, error) {
	docs, err := doc.NewFromFiles(f.positions, f.files, dir, doc.AllMethods)
	if err != nil {
		return nil, err
	}
	isCommand := docs.Name == ""
	if dir == "." {
		dir = cmp.Or(docs.Name, "main")
	}
	r := reader{positions: f.positions}
	if isCommand {
		return &model.Package{Name: dir, Language: model.Go, Internal: true, Doc: r.comment(f.commandDoc, nil)}, nil
	}
	symbols := slices.Concat(r.values(docs.Consts), r.values(docs.Vars), r.functions(docs.Funcs))
	for _, t := range docs.Types {
		// go/doc lists a function under the type that it returns. List it in the package too.
		constructors := r.functions(t.Funcs)
		symbols = append(symbols, r.namedType(t, constructors))
		symbols = append(symbols, constructors...)
	}
	internal := slices.Contains(strings.Split(dir, "/"), "internal")
	return &model.Package{Name: dir, Language: model.Go, Internal: internal, Doc: r.comment(docs.Doc, docs.Examples), Symbols: symbols}, nil
}

type reader struct{ positions *token.FileSet }

func (r reader) namedType(t *doc.Type, constructors []*model.Symbol) *model.Symbol {
	s := &model.Symbol{Kind: model.Type, Name: t.Name}
	spec := *t.Decl.Specs[0].(*ast.TypeSpec) // go/doc gives each type a declaration of its own
	spec.Doc = nil
	spec.Comment = nil
	switch body := spec.Type.(type) {
	case *ast.StructType:
		s.Kind = model.Struct
		spec.Type = ast.NewIdent("struct")
		r.addFields(s, body.Fields)
	case *ast.InterfaceType:
		s.Kind = model.Interface
		spec.Type = ast.NewIdent("interface")
		r.addFields(s, body.Methods)
	}
	s.Decls = []model.Decl{{Signature: "type " + r.oneLine(&spec), Doc: r.comment(t.Doc, t.Examples)}}
	s.Members = slices.Concat(s.Members, r.values(t.Consts), r.values(t.Vars), constructors, r.functions(t.Methods))
	return s
}

// addFields adds a struct's fields or an interface's methods.
func (r reader) addFields(owner *model.Symbol, fields *ast.FieldList) {
	for _, f := range fields.List {
		typeText := r.oneLine(f.Type)
		add := func(kind model.Kind, name, signature string) {
			if f.Tag != nil {
				signature += " " + f.Tag.Value
			}
			decl := model.Decl{Signature: signature, Doc: r.comment(f.Doc.Text()+f.Comment.Text(), nil)}
			owner.Members = append(owner.Members, &model.Symbol{Kind: kind, Name: name, Decls: []model.Decl{decl}})
		}
		if len(f.Names) == 0 {
			base, _, _ := strings.Cut(strings.TrimPrefix(typeText, "*"), "[")
			owner.Bases = append(owner.Bases, base)
			add(model.Embedded, model.LastName(base), typeText)
		}
		for _, name := range f.Names {
			if owner.Kind == model.Interface {
				add(model.Method, name.Name, name.Name+strings.TrimPrefix(typeText, "func"))
			} else {
				add(model.Field, name.Name, name.Name+" "+typeText)
			}
		}
	}
}

func (r reader) functions(functions []*doc.Func) (symbols []*model.Symbol) {
	for _, f := range functions {
		s := &model.Symbol{Kind: model.Function, Name: f.Name}
		if f.Recv != "" {
			s.Kind = model.Method
		}
		if origin := strings.TrimPrefix(f.Orig, "*"); f.Level > 0 && token.IsExported(origin) {
			s.From = origin
		}
		bare := &ast.FuncDecl{Recv: f.Decl.Recv, Name: f.Decl.Name, Type: f.Decl.Type}
		s.Decls = []model.Decl{{Signature: r.oneLine(bare), Doc: r.comment(f.Doc, f.Examples)}}
		symbols = append(symbols, s)
	}
	return symbols
}

// values gives each constant or variable of the groups a symbol of its own.
func (r reader) values(groups []*doc.Value) (symbols []*model.Symbol) {
	for _, group := range groups {
		kind := model.Variable
		if group.Decl.Tok == token.CONST {
			kind = model.Constant
		}
		groupComment := r.comment(group.Doc, nil)
		var groupType ast.Expr
		for _, node := range group.Decl.Specs {
			spec := *node.(*ast.ValueSpec) // all that a const or var declaration holds
			if spec.Type == nil && spec.Values == nil {
				spec.Type = groupType // a constant that repeats the line above
			}
			groupType = spec.Type
			comment := r.comment(spec.Doc.Text()+spec.Comment.Text(), nil)
			if comment.Text == "" {
				comment.Text = groupComment.Text
			} else {
				comment.Note(model.Group, "", groupComment.Text)
			}
			comment.Notes = append(comment.Notes, groupComment.Notes...)
			for i, name := range spec.Names {
				if name.IsExported() {
					decl := model.Decl{Signature: group.Decl.Tok.String() + " " + r.value(&spec, i), Doc: comment}
					symbols = append(symbols, &model.Symbol{Kind: kind, Name: name.Name, Decls: []model.Decl{decl}})
				}
			}
		}
	}
	return symbols
}
