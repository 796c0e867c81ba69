package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"weak"

	"golang.org/x/sync/errgroup"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/diff"
	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/registry"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

type diffInput struct {
	Old          string `json:"url_old" required:"true" doc:"The earlier spec's URL or file path"`
	New          string `json:"url_new" required:"true" doc:"The later spec's"`
	BreakingOnly bool   `json:"breaking_only" doc:"Leave out what breaks no client"`
	tool.PageArgs
	endpoints.FormatArgs
}

func (e *explorer) diffEndpoints() tool.Tool {
	def := e.Define("diff_endpoints", "Compare two versions of a spec: added (+), removed (-) and changed (~) endpoints, "+
		"down to nested fields. What breaks clients is marked and comes first.")
	return tool.New(def, func(ctx context.Context, in diffInput) (Diff, error) {
		loaded, stale, err := e.loadBoth(ctx, in)
		if err != nil {
			return Diff{}, err
		}
		report := e.compared.of(loaded[0].Value.Spec, loaded[1].Value.Spec)
		totals := totalsOf(report)
		items := itemsOf(report, in.BreakingOnly)
		out := e.Output(ctx, in.FormatArgs, stale)
		for i := range items {
			items[i].fit(out.Budget)
		}
		list := tool.List{Total: len(items), Offset: in.Offset, Limit: *cmp.Or(in.Limit, new(0))}
		text, err := list.Fit(out.Budget, out.Audience, func(page tool.Page) string {
			return writeDiff(totals, page, items[page.Offset:][:page.Showing], out)
		})
		return Diff{tool.Text(text), totals.Breaking}, err
	})
}

// A Diff is the answer of diff_endpoints.
type Diff struct {
	tool.Result
	// Breaking counts the endpoints that have a breaking change, shown or not.
	Breaking int
}

// A comparison is how two specs differ. Its report is shared, and never modified.
type comparison struct {
	old, current *spec.Spec
	report       diff.Report
}

// lastComparison caches the latest comparison, for the further pages of a long answer. The pointer
// is weak, so that it does not keep two specs in memory after the cache has dropped them.
type lastComparison struct {
	mu   sync.Mutex
	held weak.Pointer[comparison]
}

func (l *lastComparison) of(old, current *spec.Spec) diff.Report {
	l.mu.Lock()
	c := l.held.Value()
	l.mu.Unlock()
	if c == nil || c.old != old || c.current != current {
		c = &comparison{old, current, diff.Compare(old, current)}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.held = weak.Make(c)
	}
	return c.report
}

func (e *explorer) loadBoth(ctx context.Context, in diffInput) (loaded [2]*registry.Version, stale string, err error) {
	names := [2]string{"url_old", "url_new"}
	var loads errgroup.Group
	for i, url := range [2]string{in.Old, in.New} {
		loads.Go(func() (err error) {
			loaded[i], err = e.load(ctx, url, source.Request{})
			if err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
			return nil
		})
	}
	if err := loads.Wait(); err != nil {
		return loaded, "", err
	}
	var notices []string
	for i, one := range loaded {
		if one.Stale != nil {
			notices = append(notices, names[i]+": "+one.Notice())
		}
	}
	return loaded, strings.Join(notices, "; "), nil
}

// totals count the endpoints by kind of change. BasePath describes a change of the base path, if any.
type totals struct {
	Added    int    `json:"added"`
	Removed  int    `json:"removed"`
	Changed  int    `json:"changed"`
	Breaking int    `json:"breaking"`
	BasePath string `json:"base_path,omitempty"`
}

func totalsOf(report diff.Report) totals {
	kinds := map[diff.Kind]int{}
	breaking := 0
	for _, e := range report.Endpoints {
		kinds[e.Kind]++
		if e.Breaking {
			breaking++
		}
	}
	return totals{kinds[diff.Added], kinds[diff.Removed], kinds[diff.Changed], breaking, report.BasePath}
}

// A diffItem is an endpoint or a group of shared changes: what limit and offset count.
type diffItem struct {
	kind diff.Kind
	// Entry is nil for shared changes, which have a name and a count of endpoints instead.
	*render.Entry
	Name      string `json:"name,omitempty"`
	Endpoints int    `json:"endpoints,omitzero"`

	Breaking    bool          `json:"breaking"`
	Changes     []diff.Change `json:"changes,omitempty"`
	MoreChanges int           `json:"more_changes,omitzero"`
	Shared      []string      `json:"shared,omitempty"`
	MoreShared  int           `json:"more_shared,omitzero"`
}

// itemsOf orders a report so that a shortened answer keeps what matters most.
func itemsOf(report diff.Report, breakingOnly bool) []diffItem {
	var items []diffItem
	for _, e := range report.Endpoints {
		full := render.EntryOf(e.Operation, nil)
		entry := render.Entry{Address: full.Address, Summary: full.Summary}
		items = append(items, diffItem{kind: e.Kind, Entry: &entry, Breaking: e.Breaking, Changes: e.Changes, Shared: e.Shared, MoreShared: e.MoreShared})
	}
	for _, s := range report.Shared {
		items = append(items, diffItem{Name: s.Name, Endpoints: s.Endpoints, Breaking: s.Breaking, Changes: s.Changes})
	}
	slices.SortStableFunc(items, func(a, b diffItem) int { return a.rank() - b.rank() })
	if !breakingOnly {
		return items
	}
	items = slices.DeleteFunc(items, func(item diffItem) bool { return !item.Breaking })
	for i := range items {
		items[i].Changes = slices.DeleteFunc(slices.Clone(items[i].Changes), func(c diff.Change) bool { return !c.Breaking })
	}
	return items
}

// fit drops changes from an item that would otherwise exceed the budget by itself.
func (item *diffItem) fit(budget tool.Budget) {
	const charsPerChange = 400 // generous, even in JSON
	if most := max(int(budget)/charsPerChange, 1); budget > 0 && len(item.Changes) > most {
		item.MoreChanges = len(item.Changes) - most
		item.Changes = item.Changes[:most]
	}
}

// rank orders breaking items first, and shared changes before the endpoints that only refer to them.
func (item diffItem) rank() int {
	rank := 0
	if item.Entry == nil {
		rank = 1
	} else if item.kind == diff.Changed && (len(item.Changes) == 0 || item.Changes[0].Breaking != item.Breaking) {
		rank = 2
	}
	if !item.Breaking {
		rank += 3
	}
	return rank
}
