package api

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// In the guides, a tool's name follows a "$".
var (
	//go:embed guides/operations.txt
	operationsGuide string
	//go:embed guides/search.txt
	searchGuide string
	//go:embed guides/results.txt
	resultsGuide string
	//go:embed guides/scripts.txt
	scriptsGuide string
)

// instructions name the APIs and teach the workflow of the snapshot's mode.
func (s *snapshot) instructions(prefix string) string {
	const titleLength, mostAPIs = 60, 12
	labels := make([]string, len(s.targets))
	for i, target := range s.targets {
		about := prose.Count(target.allowed.Count(), "operation")
		if len(s.targets) > 1 {
			about = "api " + target.name + ", " + about
		}
		labels[i] = fmt.Sprintf("%s (%s)", cmp.Or(prose.Clip(target.allowed.Title, titleLength), target.name), about)
	}
	guide := operationsGuide
	if s.mode == config.Search {
		guide = searchGuide
	}
	guide = strings.ReplaceAll(guide+resultsGuide, "$", prefix)
	if names := strings.Fields(s.scriptReader + " " + s.scriptWriter); len(names) > 0 {
		guide += strings.ReplaceAll(scriptsGuide, "{tools}", strings.Join(names, " or "))
	}
	return "Tools for " + suggest.List(labels, mostAPIs) + ".\n" + strings.TrimSpace(guide)
}
