package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/generate/sample"
)

var repository = filepath.Join("..", "..")

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// TestReadmeCommands runs every apishelf command in the shell blocks of the README and the shelf's page, on the sample spec
// and the scripts' upstream.
func TestReadmeCommands(t *testing.T) {
	standIns := strings.NewReplacer(
		"https://git.example.com/api/swagger", "$API/files/guarded.yaml", "https://staging.example.com", "$API",
		"exec apishelf login forge", "stdin token\nexec apishelf login forge --token-stdin",
	)
	var script strings.Builder
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(read(t, filepath.Join(repository, "README.md"))+read(t, filepath.Join(repository, "docs", "shelf.md")), -1)
	for _, block := range blocks {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "go run ./cmd/apishelf", "apishelf")) {
			if command, _, _ := strings.Cut(line, " > "); strings.HasPrefix(command, "apishelf ") {
				script.WriteString(standIns.Replace("exec " + strings.TrimSpace(command) + "\n"))
			}
		}
	}
	if !strings.Contains(script.String(), "exec apishelf demo") {
		t.Fatalf("the README was misread:\n%s", &script)
	}
	script.WriteString("-- token --\nsecret-token\n-- openapi.yaml --\n" + sample.Spec + "-- old.yaml --\n" + strings.Replace(sample.Spec, "List books", "Books", 1))
	file := fixture.File(t, "readme.txtar", script.String())
	testscript.Run(t, testscript.Params{Files: []string{file}, Setup: setUp})
}

// TestManualIsTrue checks that the pages link to what exists, and that their commands use real flags.
func TestManualIsTrue(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	reference := read(t, filepath.Join(repository, "docs", "flags.md")) + "--help --version "
	for _, page := range append(pages, filepath.Join(repository, "README.md")) {
		text := read(t, page)
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^):]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasHeading(read(t, target), link[2]) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
		for _, command := range regexp.MustCompile("(?m)(?:^|`)apishelf [^`|\n]*").FindAllString(text, -1) {
			for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(command, -1) {
				if !regexp.MustCompile(flag + "[ ,`]").MatchString(reference) {
					t.Errorf("%s: there is no flag %s", page, flag)
				}
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	for line := range strings.Lines(page) {
		title := strings.ToLower(strings.TrimSpace(strings.TrimLeft(line, "#")))
		slug := regexp.MustCompile(`[^\w -]`).ReplaceAllString(title, "")
		if strings.HasPrefix(line, "#") && strings.ReplaceAll(slug, " ", "-") == anchor {
			return true
		}
	}
	return false
}
