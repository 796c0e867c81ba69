package docs

import (
	"context"

	"github.com/apishelf/apishelf/internal/text/grep"
)

// scan marks the passages of the given files that have a line which matches pattern.
func (s *segment) scan(ctx context.Context, pattern *grep.Pattern, files []*file) []bool {
	matches := make([]bool, len(s.passages))
	onAllCores(func(first, stride int) {
		scanner := pattern.Scanner()
		for i := first; i < len(files) && ctx.Err() == nil; i += stride {
			docs := s.files[files[i]]
			for doc := docs.from; doc < docs.to; doc++ {
				p := s.passages[doc]
				matches[doc] = pattern.MayMatch(p.file.sketches()[p.section]) && scanner.Match(p.text())
			}
		}
	})
	return matches
}
