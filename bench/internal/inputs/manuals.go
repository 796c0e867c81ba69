package inputs

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"
)

// The files of a manual are templates. Their actions are written «so», since the formats themselves use braces.
//
//go:embed manual
var manualFiles embed.FS

// A manualWriter fills the templates with sentences.
type manualWriter struct{ templates *template.Template }

func newManualWriter(ctx context.Context) (manualWriter, error) {
	p, err := newProse(ctx)
	if err != nil {
		return manualWriter{}, err
	}
	sentence := func() string { return string(p.sentence()) }
	templates, err := template.New("").Delims("«", "»").Funcs(template.FuncMap{"sentence": sentence}).ParseFS(manualFiles, "manual/*")
	return manualWriter{templates}, err
}

func (w manualWriter) write(path, templateName string, page int) error {
	var text bytes.Buffer
	if err := w.templates.ExecuteTemplate(&text, templateName, struct{ Number, Steps int }{page, 5}); err != nil {
		return err
	}
	return write(path, text.Bytes())
}

// Manual returns a folder of pages with an extension: .mdx, .md, .rst or .adoc. A page has five sections, and
// except in MDX each of those includes a part of a Python file.
func Manual(ctx context.Context, extension string, pages int) (string, error) {
	return keep(fmt.Sprintf("manual-%d%s", pages, extension), func(folder string) error {
		w, err := newManualWriter(ctx)
		if err != nil {
			return err
		}
		for _, settings := range []string{"mkdocs.yml", "conf.py", "antora.yml"} {
			err = errors.Join(err, w.write(filepath.Join(folder, settings), settings, 0))
		}
		for n := 0; n < pages && err == nil; n++ {
			err = errors.Join(
				w.write(filepath.Join(folder, fmt.Sprintf("part-%d/page-%d%s", n/100, n, extension)), "page"+extension, n),
				w.write(filepath.Join(folder, fmt.Sprintf("samples/sample-%d.py", n)), "sample.py", n))
		}
		return err
	})
}

// Site returns a folder with Markdown pages, an llms.txt that lists them, and an llms-full.txt that holds them all.
func Site(ctx context.Context, pages int) (string, error) {
	return keep(fmt.Sprintf("site-%d", pages), func(folder string) error {
		p, err := newProse(ctx)
		index := []byte("# Manual\n\n## Pages\n\n")
		var full []byte
		for n := 0; n < pages && err == nil; n++ {
			page := p.page(n, pages)
			index = fmt.Appendf(index, "- [Page %d](pages/page-%[1]d.md): %s\n", n, p.sentence())
			full = fmt.Appendf(full, "# Page %d\n\n%s\n", n, page)
			err = write(filepath.Join(folder, fmt.Sprintf("pages/page-%d.md", n)), page)
		}
		return errors.Join(err, write(filepath.Join(folder, "llms.txt"), index), write(filepath.Join(folder, "llms-full.txt"), full))
	})
}

// GoPackages returns a folder with packages of Go's standard library, evenly spread over its list. The first is archive/tar.
func GoPackages(ctx context.Context, count int) (string, error) {
	return keep(fmt.Sprintf("go-%d", count), func(folder string) error {
		listed, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.ImportPath}} {{.Dir}}", "std").Output()
		if err != nil {
			return err
		}
		packages := strings.Split(strings.TrimSpace(string(listed)), "\n")
		for n := range count {
			importPath, dir, _ := strings.Cut(packages[n*len(packages)/count], " ")
			if err := copyGoFiles(dir, filepath.Join(folder, importPath)); err != nil {
				return err
			}
		}
		return nil
	})
}

func copyGoFiles(from, to string) error {
	files, err := filepath.Glob(filepath.Join(from, "*.go"))
	for _, file := range files {
		source, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, write(filepath.Join(to, filepath.Base(file)), source))
	}
	return err
}
