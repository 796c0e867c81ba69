package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/apishelf/apishelf/bench/internal/inputs"
	"github.com/apishelf/apishelf/bench/internal/rig"
	"github.com/apishelf/apishelf/bench/internal/stock"
)

// callingFeatures are those that call the mock API. The largest responses are just within the default limit of 2 MB.
func (b *bench) callingFeatures() []feature {
	calls := sized[int]{10, 100, 1_000}
	rows := sized[int]{150, 1_500, 15_000}
	kilobytes := sized[int]{200, 20_000, 200_000}
	return []feature{
		{"A script that makes %s calls side by side", calls, b.script("read_script",
			`return (await Promise.all(ids.map(id => api.call('GET /rows/' + id)))).at(-1).body`), false},
		{"A script that makes %s calls in turn", calls, b.script("read_script",
			`let last; for (const id of ids) last = await api.call('GET /rows/{id}', {path: {id}}); return last.body`), false},
		{"A script that makes %s writes", calls, b.script("run_script",
			`return (await Promise.all(ids.map(id => api.call('PUT /rows/' + id, {body: {id, name: 'new'}})))).at(-1).body`), false},
		{"A script that saves %s small files", calls, b.script("read_script",
			`await Promise.all(ids.map(id => api.call('GET /rows/' + id, {save_as: '$NEW-' + id}))); return 'row-0'`), false},
		{"A script that changes and returns %s rows", rows, b.script("read_script",
			`return (await api.call('GET /rows?limit=' + ids.length)).body.map(row => ({...row, even: row.id % 2 === 0}))`), false},
		{"A `select` that groups %s rows in a worker", rows, b.selection("rows", "group_by(.id % 10) | map({first: .[0].name, count: length})"), true},
		{"A transform of %s rows", rows, b.transform, false},
		{"%s server-sent events", rows, b.selection("events", ""), true},
		{"%s lines of NDJSON", rows, b.selection("lines", ""), true},
		{"%s JSON values in a row", rows, b.selection("values", ""), true},
		{"A download of %s KB", kilobytes, b.download, true},
		{"An upload of %s KB", kilobytes, b.upload, true},
	}
}

// onStore is the suite of a probe of the rig's StoreSpec.
func (b *bench) onStore(p probe, flags ...string) suite {
	return suite{flags: append([]string{"--spec", b.StoreSpec}, flags...), probes: []probe{p}}
}

// script runs code in which ids is a list of as many numbers as the count.
func (b *bench) script(tool, code string) func(int) (suite, error) {
	return func(count int) (suite, error) {
		writes := ""
		if tool == "run_script" {
			writes = fmt.Sprintf(`,"writes":{"PUT /rows/{id}":%d}`, count)
		}
		arguments := fmt.Sprintf(`{"code":"const ids = Array.from({length: %d}, (_, id) => id); %s"%s}`, count, code, writes)
		return b.onStore(probe{tool: tool, arguments: arguments, want: rig.FirstRow}), nil
	}
}

// selection calls an operation that answers with rows. An empty select keeps them all.
func (b *bench) selection(operation, expression string) func(int) (suite, error) {
	return func(count int) (suite, error) {
		return b.onStore(probe{
			tool: operation, arguments: fmt.Sprintf(`{"query":{"limit":%d},"select":%q}`, count, expression), want: rig.FirstRow,
			shell: []string{"call", b.StoreSpec, operation, fmt.Sprint("limit=", count), "--select=" + expression},
		}), nil
	}
}

func (b *bench) transform(count int) (suite, error) {
	module := filepath.Join(b.Folder, "transform.js")
	err := os.WriteFile(module, []byte("export default ({response}) => response.body.map(({note, ...rest}) => rest)"), 0o600)
	return b.onStore(rows(count), "--response-transform", module), err
}

func (b *bench) download(kilobytes int) (suite, error) {
	file, err := b.randomFile(kilobytes)
	b.Publish(file)
	name := filepath.Base(file)
	return b.onStore(probe{
		tool: "download", arguments: fmt.Sprintf(`{"path":{"name":%q},"save_as":"$NEW"}`, name), want: "sha256",
		shell: []string{"call", b.StoreSpec, "download", "name=" + name, "--output", filepath.Join(b.Downloads(), "$NEW")},
	}), err
}

func (b *bench) upload(kilobytes int) (suite, error) {
	file, err := b.randomFile(kilobytes)
	return b.onStore(probe{tool: "upload", arguments: fmt.Sprintf(`{"body":{"file":%q}}`, file), want: rig.FirstRow}, "--upload-dir", b.Folder), err
}

// randomFile writes bytes that look like those of a compressed archive.
func (b *bench) randomFile(kilobytes int) (string, error) {
	content := make([]byte, kilobytes*1000)
	_, err := rand.NewChaCha8([32]byte{}).Read(content)
	file := filepath.Join(b.Folder, "archive.bin")
	return file, errors.Join(err, os.WriteFile(file, content, 0o600))
}

// readingFeatures are those whose work is to read specs, docs and source code.
func (b *bench) readingFeatures(ctx context.Context) []feature {
	pages := sized[int]{50, 500, 5_000}
	manual := func(extension string) func(int) (suite, error) {
		return func(count int) (suite, error) {
			folder, err := inputs.Manual(ctx, extension, count)
			if err != nil {
				return suite{}, err
			}
			return b.searchingDocs(folder, extension)
		}
	}
	site := func(file, want string) func(int) (suite, error) {
		return func(count int) (suite, error) {
			folder, err := inputs.Site(ctx, count)
			if err != nil {
				return suite{}, err
			}
			return b.searchingDocs(b.Publish(folder)+"/"+file, want)
		}
	}
	return []feature{
		{"A search of a shelf of %s real specs", sized[int]{2, 10, 100}, func(count int) (suite, error) {
			return suite{flags: []string{"--shelf", "--tools", "search"}, probes: []probe{searchSpec()}}, b.fillShelf(ctx, count)
		}, false},
		{"An overlay of %s actions on GitHub's spec", sized[int]{10, 100, 1_000}, func(count int) (suite, error) {
			subjects, err := realSpecs(ctx, "GitHub")
			if err != nil {
				return suite{}, err
			}
			overlay, err := inputs.Overlay(subjects[0].file, count)
			return suite{flags: []string{"--spec", subjects[0].file, "--overlay", overlay}, probes: []probe{subjects[0].endpoint()}}, err
		}, false},
		{"A search of %s pages of MDX", pages, manual(".mdx"), false},
		{"A search of %s pages of MkDocs with includes", pages, manual(".md"), false},
		{"A search of %s pages of reStructuredText with includes", pages, manual(".rst"), false},
		{"A search of %s pages of AsciiDoc with includes", pages, manual(".adoc"), false},
		{"A search of an `llms.txt` site of %s pages", sized[int]{19, 190, 1_900}, site("llms.txt", "page-"), false},
		{"A search of an `llms-full.txt` of %s pages", pages, site("llms-full.txt", "llms-full.txt"), false},
		{"A search of %s packages of Go's standard library", sized[int]{3, 30, 300}, func(count int) (suite, error) {
			folder, err := inputs.GoPackages(ctx, count)
			return suite{flags: []string{"--api", folder}, probes: []probe{searching("search_api", "read the next file", "tar.", "")}}, err
		}, false},
	}
}

func (b *bench) searchingDocs(origin, want string) (suite, error) {
	flags, err := b.library("docs", origin)
	return suite{flags: flags, probes: []probe{searching("search_docs", docsWords, want, "")}}, err
}

// fillShelf saves the first specs of the APIs.guru directory, each with the mock API as its server.
func (b *bench) fillShelf(ctx context.Context, count int) error {
	pattern, err := stock.Spec(ctx, "*.json")
	if err != nil {
		return err
	}
	specs, err := filepath.Glob(pattern)
	if err != nil {
		return err
	}
	shelf := []byte("version: 1\napis:\n")
	for i, spec := range specs[:count] {
		shelf = fmt.Appendf(shelf, "  api%d:\n    spec: %q\n    serverUrl: %s\n", i, spec, b.API.URL)
	}
	return b.SetShelf(shelf)
}
