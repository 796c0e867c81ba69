package main

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/bench/internal/inputs"
	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
	"github.com/apishelf/apishelf/bench/internal/stock"
)

// peers compares tools with the programs that one would otherwise use for their jobs.
func (b *bench) peers(ctx context.Context, t *page.Table) error {
	t.Row("Job", "apishelf", "Peer", "Its cost", "Faster")
	return errors.Join(b.besideQueryTools(ctx, t), b.besideGrep(ctx, t), b.besideOasdiff(ctx, t))
}

// race adds the row of one job. The peer is a program and its arguments.
func race(ctx context.Context, t *page.Table, job string, ours trial, want string, peer ...string) error {
	name := filepath.Base(peer[0])
	if _, err := exec.LookPath(peer[0]); err != nil {
		t.Row(job, "", name, "not on the PATH", "")
		return nil //nolint:nilerr // The row says so.
	}
	used, err := allowance{9, 3 * time.Second}.medians(ours, command(func() *exec.Cmd { return exec.CommandContext(ctx, peer[0], peer[1:]...) }, want))
	if err != nil {
		return err
	}
	show := cost
	if used[0].Peak == 0 { // A call to a running server has no peak of its own.
		show = func(u rig.Usage) string { return ms(u.Wall) }
	}
	t.Row(job, show(used[0]), name, show(used[1]), times(used[1].Wall, used[0].Wall))
	return nil
}

func (b *bench) besideQueryTools(ctx context.Context, t *page.Table) error {
	folder, err := inputs.Orders(650_000)
	if err != nil {
		return err
	}
	stat := func() *exec.Cmd {
		c := b.Apishelf(ctx, "tool", "json_stat", `{"file":"orders.jsonl","value":".total","expr":"$[*] | select(.status == \"open\" and .total > 100)"}`)
		c.Dir = folder
		return c
	}
	// The peers must find the same sum.
	out, _, err := rig.Run(stat())
	if err != nil {
		return err
	}
	var answer struct {
		Sum jsontext.Value `json:"sum"`
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		return err
	}
	const job = "A filtered sum over 190 MB of JSONL"
	file := filepath.Join(folder, "orders.jsonl")
	sum := string(answer.Sum)
	return errors.Join(
		race(ctx, t, job, command(stat, sum), sum, "jq", "-n", `reduce (inputs | select(.status == "open" and .total > 100) | .total) as $t (0; . + $t)`, file),
		race(ctx, t, job, command(stat, sum), sum, "duckdb", "-csv", "-c", "select sum(total) from read_ndjson('"+file+"') where status = 'open' and total > 100"))
}

// A grepSearch is a query that both search_docs and ripgrep can answer in the generated docs.
type grepSearch struct{ kind, query string }

func grepSearches() []grepSearch {
	return []grepSearch{{"words", "payment gateway"}, {"a pattern", "expir(es|ed|ation) .* days"}}
}

func (b *bench) besideGrep(ctx context.Context, t *page.Table) error {
	folder, err := inputs.Docs(ctx, 5000)
	if err != nil {
		return err
	}
	s, err := rig.Stdio(b.Apishelf(ctx, folder))
	if err != nil {
		return err
	}
	defer s.Stop()
	for _, search := range grepSearches() {
		ours := searching("search_docs", search.query, ".md", "").on(s)
		if err := race(ctx, t, "A warm search of 5,000 pages for "+search.kind, warm(ours), ".md", "rg", "-i", search.query, folder); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) besideOasdiff(ctx context.Context, t *page.Table) error {
	older, err1 := stock.Spec(ctx, "github/ghes-3.17.json")
	newer, err2 := stock.Spec(ctx, "github/ghes-3.19.json")
	folder, err3 := stock.Oasdiff(ctx)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	ours := command(func() *exec.Cmd { return b.Apishelf(ctx, "diff", older, newer) }, "PATCH /")
	return race(ctx, t, "Comparing GitHub Enterprise 3.17 with 3.19", b.cold(ours), "PATCH /", filepath.Join(folder, "oasdiff"), "breaking", older, newer)
}
