// Package inputs makes the files that the benchmarks read: variants of real specs, specs of extreme
// shapes, and libraries of any size. Each is the same on every run, and is kept in the stock.
package inputs

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/bench/internal/stock"
)

// inputsFolder is the stock's folder for these files. Raise its number when their content changes.
const inputsFolder = "inputs-1"

func keep(name string, write func(path string) error) (string, error) {
	return stock.Keep(filepath.Join(inputsFolder, name), write)
}

func keepFile(name string, content func() ([]byte, error)) (string, error) {
	return keep(name, func(path string) error {
		text, err := content()
		if err != nil {
			return err
		}
		return os.WriteFile(path, text, 0o600)
	})
}

// YAML returns the twin of a JSON spec.
func YAML(ctx context.Context, spec string) (string, error) {
	const script = `const [, library, from, to] = process.argv, fs = require("fs");
		fs.writeFileSync(to, require(library).dump(JSON.parse(fs.readFileSync(from, "utf8")), {noRefs: true, lineWidth: -1}))`
	return keep(strings.TrimSuffix(filepath.Base(spec), ".json")+".yaml", func(path string) error {
		library, err := stock.Package(ctx, stock.YAML)
		if err != nil {
			return err
		}
		return stock.Do(exec.CommandContext(ctx, "node", "-e", script, library, spec, path))
	})
}

// Edited returns a spec in which every boolean has become a string, to compare the original with.
func Edited(spec string) (string, error) {
	return keepFile("edited-"+filepath.Base(spec), func() ([]byte, error) {
		text, err := os.ReadFile(spec)
		return bytes.ReplaceAll(text, []byte(`"boolean"`), []byte(`"string"`)), err
	})
}

// Tenfold returns a spec that has its paths and components, and nine renamed copies of them.
func Tenfold(spec string) (string, error) {
	type members = map[string]jsontext.Value
	type document struct {
		OpenAPI    string             `json:"openapi"`
		Info       jsontext.Value     `json:"info"`
		Paths      members            `json:"paths"`
		Components map[string]members `json:"components"`
	}
	return keepFile("tenfold-"+filepath.Base(spec), func() ([]byte, error) {
		text, err := os.ReadFile(spec)
		if err != nil {
			return nil, err
		}
		var original, all document
		for _, into := range []*document{&original, &all} {
			if err := json.Unmarshal(text, into); err != nil {
				return nil, err
			}
		}
		for n := 2; n <= 10; n++ {
			mark := fmt.Sprintf("v%d", n)
			renamings := []string{`"operationId": "`, `"operationId": "` + mark}
			for kind := range original.Components {
				renamings = append(renamings, "#/components/"+kind+"/", "#/components/"+kind+"/"+mark)
			}
			renamer := strings.NewReplacer(renamings...)
			add := func(to, from members, prefix string) {
				for name, value := range from {
					to[prefix+name] = jsontext.Value(renamer.Replace(string(value)))
				}
			}
			add(all.Paths, original.Paths, "/"+mark)
			for kind, components := range original.Components {
				add(all.Components[kind], components, mark)
			}
		}
		return json.Marshal(all, json.Deterministic(true), jsontext.WithIndent("  "))
	})
}

// Overlay returns an overlay with an action for each of a spec's first operations. Each finds its operation with a
// filter, and changes it or removes a part of it.
func Overlay(spec string, actions int) (string, error) {
	kinds := []string{
		`{"target": "$.paths.*[?@.operationId == '%s']", "update": {"summary": "Mended", "x-owner": "bench"}}`,
		`{"target": "$.paths.*[?@.operationId == '%s'].externalDocs", "remove": true}`,
		`{"target": "$.paths.*[?@.operationId == '%s']", "update": {"parameters": [{"name": "trace", "in": "query", "schema": {"type": "string"}}]}}`,
		`{"target": "$.paths.*[?@.operationId == '%s'].responses.*", "update": {"x-checked": true}}`,
	}
	return keepFile(fmt.Sprintf("overlay-%d-%s", actions, filepath.Base(spec)), func() ([]byte, error) {
		text, err := os.ReadFile(spec)
		var list []string
		for n, match := range regexp.MustCompile(`"operationId": "([^"]+)"`).FindAllSubmatch(text, actions) {
			list = append(list, fmt.Sprintf(kinds[n%len(kinds)], match[1]))
		}
		return []byte(`{"overlay": "1.1.0", "actions": [` + strings.Join(list, ",\n") + "]}"), err
	})
}
