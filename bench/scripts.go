package main

import (
	"context"
	"fmt"

	"github.com/apishelf/apishelf/bench/internal/page"
)

// scripts compares the cost of a script with that in Cloudflare's Code Mode. The peer always has the tiny
// spec, which is its best case: it copies the spec into every script.
func (b *bench) scripts(ctx context.Context, t *page.Table) error {
	github, err := realSpecs(ctx, "GitHub")
	if err != nil {
		return err
	}
	server, err := b.CodeMode(ctx)
	if err != nil {
		return err
	}
	defer server.Stop()

	const empty = `return "answer " + (41 + 1)`
	t.Row("Script", "apishelf: CPU, latency", "Code Mode: CPU, latency", "Less CPU")
	for _, c := range []struct {
		name, spec, code string
		answer, runs     int
	}{
		{"Empty", b.RowsSpec, empty, 42, 500},
		{"Empty, and apishelf has GitHub's spec", github[0].file, empty, 42, 500},
		{"200 calls of 1 KB, side by side", b.RowsSpec, `const pages = await Promise.all(Array.from({length: 200}, () => get("/rows?limit=8")));
			return "answer " + pages.reduce((sum, rows) => sum + rows[7].id, 0)`, 1400, 20},
		{"Filtering a response of 5 MB", b.RowsSpec, `const rows = await get("/rows?limit=43000");
			return "answer " + rows.filter(row => row.id % 10 === 0 && row.name !== "row-0").length`, 4299, 10},
	} {
		script := func(tool, code string) probe {
			return probe{tool: tool, arguments: fmt.Sprintf(`{"code":%q}`, code), want: fmt.Sprint("answer ", c.answer)}
		}
		own := b.server(ctx, "--spec", c.spec, "--max-response-bytes", "8000000")
		ours, err := perCall(own, script("read_script", `const get = async path => (await api.call("GET " + path)).body; `+c.code), c.runs)
		if err != nil {
			return err
		}
		other, err := server.Connect(ctx)
		if err != nil {
			return err
		}
		peer, err := perCallOn(&other.Session, script("execute", `async () => { const get = path => codemode.request({method: "GET", path}); `+c.code+"}"), c.runs)
		if err != nil {
			return err
		}
		t.Row(c.name, ms(ours.CPU)+", "+ms(ours.Wall), ms(peer.CPU)+", "+ms(peer.Wall), times(peer.CPU, ours.CPU))
	}
	return nil
}
