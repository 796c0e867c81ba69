// Package generate writes Go code that serves one API over MCP: a whole module ([Module], [Starter]),
// or a package for an existing one ([Companion]).
//
// The output embeds the spec and holds a copy of the engine's source, so it needs nothing of apishelf
// to build and behaves as apishelf does. A module has one such copy, which all its
// generated packages share. They use only its root package, whose API stays the same from release to release.
package generate

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/apishelf/apishelf"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/generate/outdir"
	"github.com/apishelf/apishelf/internal/generate/sample"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A Target says where the output goes.
type Target struct {
	Dir string
	// Module is the path of a new module. The default is that of the go.mod in Dir, or else made from
	// the API's name.
	Module string
	// Package names the package of the tools. The default is made from the API's name, or for a
	// companion from its folder.
	Package string
	// Force overwrites files that apishelf did not write.
	Force bool
	// Version is that of apishelf, which the output records.
	Version string
}

// An Input is a spec and the settings that are built into its tools.
type Input struct {
	Spec *spec.Spec
	// Name is made into identifiers and file names. The default comes from the spec's file or title.
	Name string
	// Prefix, if nil, is none in a module and the API's name in a companion.
	Prefix *string
	// Settings are ignored unless [BuiltIn] lists them.
	Settings config.API
	// Location is the spec's path or URL, Overlays the files that have changed it, and Arguments the other flags.
	// All go into the go:generate line.
	Location  string
	Overlays  []string
	Arguments []string
	// IsSaved says that Location is the name of an API on the shelf.
	IsSaved bool
}

// A Report says what was written, and what the user has to know or do next.
type Report struct {
	// Dir holds the output, and ImportPath is that of its package.
	Dir, ImportPath string
	// Register is the package's function that adds the tools to a server.
	Register string
	Tools    int
	Mode     config.Mode
	// Binary is what "go build" makes of a module.
	Binary string
	// GoGet holds the arguments of the "go get" that a companion's module still needs.
	GoGet    []string
	Warnings []string
}

// Module writes a module that serves the API on standard I/O or HTTP.
func Module(ctx context.Context, in Input, target Target) (*Report, error) {
	return writeModule(ctx, &view{in: in}, target)
}

//go:embed sample/sample.go sample/bookshop.yaml
var sampleSource embed.FS

// Starter writes a module like [Module] around the sample API, which runs inside it.
func Starter(ctx context.Context, target Target) (*Report, error) {
	if outdir.Written(target.Dir) && !target.Force {
		return nil, fmt.Errorf("%s already holds a generated server: choose another folder, or pass --force to replace it with the starter", target.Dir)
	}
	file := outdir.File{Path: "openapi.yaml", Data: unixLines([]byte(sample.Spec)), Kind: outdir.Initial}
	bundle, err := source.FromBytes(file.Path, file.Data)
	if err != nil {
		return nil, err
	}
	s, err := spec.Parse(bundle)
	if err != nil {
		return nil, err
	}
	files := []outdir.File{file}
	for _, name := range []string{"sample.go", "bookshop.yaml"} {
		data, _ := sampleSource.ReadFile("sample/" + name) // Both are embedded.
		files = append(files, outdir.File{Path: "sample/" + name, Data: unixLines(data)})
	}
	return writeModule(ctx, &view{in: Input{Spec: s, Location: filepath.Join(target.Dir, file.Path)}, Sample: true}, target, files...)
}

func writeModule(ctx context.Context, v *view, target Target, files ...outdir.File) (*Report, error) {
	name := nameOf(v.in.Name, v.in.Spec)
	host, err := moduleAt(target, "example.com/"+name.join("-")+"-mcp")
	if err != nil {
		return nil, err
	}
	v.Module = host.path()
	v.Binary = binaryOf(host.path())
	v.Package = cmp.Or(target.Package, name.join("")+"mcp")
	if v.Package == v.Binary && target.Package == "" {
		v.Package = name.join("") + "tools"
	}
	if slices.Contains([]string{v.Package, "gate", "internal"}, v.Binary) || v.Sample && v.Binary == "sample" {
		return nil, fmt.Errorf("--module: the binary would be called %s, like a folder of the module; end the path with another name", v.Binary)
	}
	v.Version = target.Version
	v.Command = v.in.command(filepath.Join(target.Dir, v.Package), "..")
	engine, generated, err := generate(ctx, v, name, host, v.Package, projectFiles())
	if err != nil {
		return nil, err
	}
	pins, err := host.pinned(engine)
	if err != nil {
		return nil, err
	}
	report := v.report(target.Dir, path.Join(v.Module, v.Package))
	return report, report.write(host, engine, outdir.Part{Dir: ".", Files: slices.Concat(files, pins, generated)}, target.Force)
}

// moduleAt returns the module to write: the one that is there, renamed if asked, or a new one.
func moduleAt(target Target, defaultPath string) (*hostModule, error) {
	host, err := readModule(target.Dir)
	switch {
	case err == nil:
		defaultPath = host.path()
	case errors.Is(err, fs.ErrNotExist) || target.Force:
		host = &hostModule{dir: target.Dir, file: &modfile.File{}}
	default:
		return nil, err
	}
	modulePath := cmp.Or(target.Module, defaultPath)
	if err := checkModulePath(modulePath); err != nil {
		return nil, err
	}
	return host, host.file.AddModuleStmt(modulePath)
}

// Companion writes a package that registers the API's tools, and the engine at the root of its module. The
// package is the target's folder, or a new one below it if that is unset or the root of a module.
func Companion(ctx context.Context, in Input, target Target) (*Report, error) {
	name := nameOf(in.Name, in.Spec)
	v := &view{in: in, Companion: true, Package: cmp.Or(target.Package, name.join("")+"mcp")}
	v.in.Prefix = cmp.Or(in.Prefix, new(name.join("_")))
	if _, err := os.Stat(filepath.Join(target.Dir, "go.mod")); err == nil || target.Dir == "" {
		target.Dir = filepath.Join(target.Dir, v.Package)
	}
	host, importPath, err := findModule(target.Dir)
	if err != nil {
		return nil, err
	}
	if target.Module != "" && target.Module != host.path() {
		return nil, fmt.Errorf("--module is %s, but %s lies in the module %s; a companion needs no --module", target.Module, target.Dir, host.path())
	}
	if err := module.CheckImportPath(importPath); err != nil {
		return nil, fmt.Errorf("no package can be imported from %s: %w", target.Dir, err)
	}
	if folder := path.Base(importPath); target.Package == "" && isPackageName(folder) {
		v.Package = folder
	}
	if err := checkFolderPackage(target.Dir, v.Package); err != nil {
		return nil, err
	}
	v.Module = importPath
	v.Version = target.Version
	v.Command = in.command(target.Dir, ".")
	engine, files, err := generate(ctx, v, name, host, ".", nil)
	if err != nil {
		return nil, err
	}
	report := v.report(target.Dir, importPath)
	report.GoGet = host.goGet(engine)
	return report, report.write(host, engine, outdir.Part{Dir: strings.TrimPrefix(importPath, host.path()+"/"), Files: files}, target.Force)
}

// generate returns the rendered template files, the package in packageDir with its spec, and the engine that they import.
func generate(ctx context.Context, v *view, name words, host *hostModule, packageDir string, templateFiles []templateFile) (*engine, []outdir.File, error) {
	if !isPackageName(v.Package) {
		return nil, nil, fmt.Errorf("--package %q cannot name a Go package that others import; use lower-case letters, as in petstoremcp", v.Package)
	}
	engine, err := newEngine(apishelf.Source(), path.Join(host.path(), engineDir))
	if err != nil {
		return nil, nil, err
	}
	copied, err := v.fill(ctx, name, engine)
	if err != nil {
		return nil, nil, err
	}
	files, err := render(v, append(templateFiles, templateFile{path.Join(packageDir, v.PackageFile()), "package.go.tmpl", outdir.Essential}))
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(copied.files)) {
		files = append(files, outdir.File{Path: path.Join(packageDir, "spec", name), Data: copied.files[name]})
	}
	return engine, files, nil
}

func (r *Report) write(host *hostModule, e *engine, own outdir.Part, force bool) error {
	kept, err := outdir.Write(outdir.Module{Dir: host.dir, Path: host.path()}, []outdir.Part{own, {Dir: engineDir, Files: e.files}}, force)
	for _, name := range kept {
		r.Warnings = append(r.Warnings, fmt.Sprintf("kept your version of %s; --force replaces it", name))
	}
	return err
}
