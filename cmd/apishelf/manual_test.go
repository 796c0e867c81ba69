package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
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

// manualPages returns the paths of the README and of the pages under docs/.
func manualPages() []string {
	return append(fixture.Must(filepath.Glob(filepath.Join(repository, "docs", "*.md"))), filepath.Join(repository, "README.md"))
}

// TestManualIsTrue checks that the pages link to what exists, and that their commands use real flags.
func TestManualIsTrue(t *testing.T) {
	reference := read(t, filepath.Join(repository, "docs", "flags.md")) + "--help --version "
	for _, page := range append(manualPages(), filepath.Join(repository, "CHANGELOG.md")) {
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
		for _, command := range regexp.MustCompile("(?m)(?:^|`|\\$ )apishelf [^`|\n]*").FindAllString(text, -1) {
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
