package docs_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/library/librarytest"
	"github.com/apishelf/apishelf/internal/tools/docs"
)

func TestSearch(t *testing.T) {
	s := serve(t)
	for query, parts := range map[string][]string{
		"when does a token expire?": {"whole\nguides/auth.md:9 Authentication > Tokens\n", "Tokens expire after 30 days."},
		"connecxion":                {"2.1 connect(url)"},
		"grosse":                    {"de/index.md:1"},
		"認証":                        {"de/index.md:5", "設定"},
		"prove":                     {"guides/auth.md:1 Signing in\n", "How callers prove"},
		`\d+ (days|times)`:          {"2 sections", "retry.mdx", "5: The client retries 3 times.", "11: Tokens expire"},
		"/^revoke|^ROTATE/":         {"2 sections", "Revoke", "Rotate"},
		"(?-i)TOKEN":                {"1 section", "export TOKEN"},
		"WÄCHST.$":                  {"Das Fenster"},
		"retr(y|ies)":               {"1 section", "retry.mdx"},
		"items[0]":                  {"1 section with that text", "15: export"},
		"[tokens.expire]":           {"with some of the words", "Tokens"},
		`"a token of"`:              {"1 section", "README.MD"},
		"ectio":                     {"Opens a connection"},
		`zebra\d`:                   {"No matches in 4 files"},
		`(zebra\d`:                  {"error: query: ", "missing closing )"},
		" ":                         {"error: query"},
	} {
		s.Expect(fmt.Sprintf(`search_docs {"query":%q}`, query), parts...)
	}
}

func TestPathPattern(t *testing.T) {
	s := serve(t)
	for _, pattern := range []string{"guides", "guides/", "guides/*", "**/a*.md", "auth.md", "{guides,de}/**", "^guides/.*md$"} {
		for _, query := range []string{"token", "tok.*n"} {
			s.Expect(fmt.Sprintf(`search_docs {"query":%q,"path_pattern":%q}`, query, pattern), "guides/auth.md", "!README")
		}
	}
	s.Expect(`search_docs {"query":"token","path_pattern":"guidez/**"}`, "error: path_pattern", "closest: guides")
}

// pages makes files of eight sections each, from words of a skewed frequency.
func pages(files int) map[string]string {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]string, 5000)
	for i := range vocabulary {
		for range 4 + random.IntN(5) {
			vocabulary[i] += string(rune('a' + random.IntN(26)))
		}
	}
	vocabulary[300], vocabulary[301] = "timeout", "deadline"
	words := rand.NewZipf(random, 1.1, 1, uint64(len(vocabulary)-1))
	texts := map[string]string{}
	for file := range files {
		var text strings.Builder
		for section := range 8 {
			fmt.Fprintf(&text, "## Part %d\n", section)
			for i := range 80 {
				text.WriteString(vocabulary[words.Uint64()] + " ")
				if i%12 == 11 {
					text.WriteString("\n")
				}
			}
			text.WriteString("\n\n")
		}
		texts[fmt.Sprintf("d%d/f%d.md", file%20, file)] = text.String()
	}
	return texts
}

func TestPagesOfHitsAddUpToTheTotal(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, pages(3))
	s.Budget = 900
	for _, query := range []string{"part", `part \d`} {
		seen := map[string]bool{}
		for len(seen) < 24 {
			answer := s.Call(fmt.Sprintf(`search_docs {"query":%q,"offset":%d}`, query, len(seen)))
			before := len(seen)
			for line := range strings.Lines(answer) {
				if strings.HasPrefix(line, "d") {
					seen[line] = true
				}
			}
			goesOn := strings.Contains(answer, fmt.Sprintf(" offset=%d for more\n", len(seen)))
			if !strings.Contains("\n"+answer, "\n24 sections") || len(seen) == before || goesOn != (len(seen) < 24) {
				t.Fatalf("%s after %d hits:\n%s", query, before, answer)
			}
		}
	}
}

func TestEditsShow(t *testing.T) {
	for _, files := range []int{2, 130} { // indexed again whole, and in part
		s := librarytest.Serve(t, docs.Tools, pages(files))
		s.Save("pets.md", "# Pets\n\nA walrus sleeps.\n")
		s.Expect(`search_docs {"query":"walrus"}`, "1 section", "pets.md")

		s.Save("pets.md", "# Pets\n\nThe penguin is awake.\n")
		s.Save("new.md", "# Penguin\n\nIt swims.\n")
		s.Expect(`search_docs {"query":"walrus"}`, "!pets.md")
		s.Expect(`search_docs {"query":"penguin"}`, "2 sections", "new.md", "pets.md")
		s.Expect(`search_docs {"query":"peng.*awake"}`, "1 section", "pets.md")

		if err := os.Remove(filepath.Join(s.Dir, "new.md")); err != nil {
			t.Fatal(err)
		}
		s.Expect(`search_docs {"query":"penguin"}`, "1 section", "!new.md")
	}
}

func BenchmarkSearch(b *testing.B) {
	s := librarytest.Serve(b, docs.Tools, pages(5000))
	for _, query := range []string{"timeout deadline", "timeout|deadline", `time\w+ \w+`, `\d{4}`} {
		call := fmt.Sprintf(`search_docs {"query":%q}`, query)
		s.Call(call)
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				s.Call(call)
			}
		})
	}
}
