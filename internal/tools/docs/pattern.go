package docs

import (
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/text/grep"
	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/text/wildcard"
)

// matching returns the files that a path_pattern selects. It is read as a glob
// from the root, then as one at any depth, and last as a regular expression.
func (c *corpus) matching(pattern string) ([]*file, error) {
	if pattern == "" {
		return c.files, nil
	}
	glob, err := cleanPath(pattern)
	if err != nil || glob == "." {
		return c.files, err
	}
	// The glob names a file, or a folder with all below it.
	globExpr := wildcard.PathExpr(glob) + "($|/)"
	candidates := []string{"^" + globExpr, "(^|/)" + globExpr, pattern}
	if !strings.Contains(glob, "/") {
		candidates = candidates[1:] // as in .gitignore, *.md means any depth
	}
	for _, expr := range candidates {
		if p, err := grep.Compile(expr); err == nil {
			scanner := p.Scanner()
			if found := subset.Of(c.files, func(f *file) bool { return scanner.Match(f.Name) }); len(found) > 0 {
				return found, nil
			}
		}
	}
	return nil, fmt.Errorf("no file matches %s%s", pattern, pathHint(strings.Trim(glob, "*/"), append(c.folders(), names(c.files)...)))
}
