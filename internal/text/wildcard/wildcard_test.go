package wildcard_test

import (
	"path"
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/text/wildcard"
)

func TestWhole(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"", "", true},
		{"", "a", false},
		{"*", "", true},
		{"a*z", "a/b\nz", true},
		{"a?", "a語", true},
		{"a?", "a", false},
		{"list", "listKeys", false},
		{"Keys", "listKeys", false},
		{"list", "list\n", false},
		{"list*", "ListKeys", false},
		{"a.?", "a-.", false},
		{"a|b", "a|b", true},
		{"[a-z](+", "[a-z](+", true},
		{`a\*`, `a\bc`, true},
		{"a\xff", "a\xff", true},
	} {
		if got := wildcard.Whole(c.pattern).Match(c.text); got != c.want {
			t.Errorf("%q on %q: got %v", c.pattern, c.text, got)
		}
	}
}

func TestWholeAgreesWithPathMatch(t *testing.T) {
	fixture.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab.*?]{0,5}`).Draw(t, "pattern")
		text := rapid.StringMatching(`[ab.]{0,5}`).Draw(t, "text")
		want, err := path.Match(pattern, text)
		if got := wildcard.Whole(pattern).Match(text); got != want || err != nil {
			t.Fatalf("got %v, want %v (%v)", got, want, err)
		}
	})
}

func TestBetweenKeepsWildcardsToTheirClass(t *testing.T) {
	word := wildcard.Between(`\b`, "pay*t", `\w`, `\b`)
	for text, want := range map[string]bool{"a payment here": true, "pay it": false, "repayment": false, "payments": false} {
		if got := word.Match(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestExprTakesFurtherPairsFirst(t *testing.T) {
	if got := wildcard.Expr("a.*|b**", `\w`, `\|`, "|", `\*\*`, ".*"); got != `a\.\w*|b.*` {
		t.Errorf("got %s", got)
	}
}

func TestPathExpr(t *testing.T) {
	for _, c := range []struct{ glob, matches, misses string }{
		{"*.md", "a.md", "docs/a.md"},
		{"a?b", "a-b", "a/b"},
		{"**/a.md", "a.md", "data.md"},
		{"docs/**/*.md", "docs/x/y/a.md", "src/a.md"},
		{"docs/**", "docs/x/a.md", "docs2/a.md"},
		{"v[1-3]", "v2", "v4"},
		{"v[!1-3]", "v4", "v2"},
		{"*.{md,txt}", "a.txt", "txt"},
		{"a,b", "a,b", "a"},
	} {
		expr := regexp.MustCompile("^" + wildcard.PathExpr(c.glob) + "$")
		if !expr.MatchString(c.matches) || expr.MatchString(c.misses) {
			t.Errorf("%s should match %s and not %s, but is %s", c.glob, c.matches, c.misses, expr)
		}
	}
}
