package main

import (
	"context"
	"fmt"
	"time"

	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
)

// rows calls the operation of the rig's RowsSpec.
func rows(count int) probe {
	return probe{tool: "rows", arguments: fmt.Sprintf(`{"query":{"limit":%d}}`, count), want: rig.FirstRow}
}

// calls compares the cost of one call of an operation's tool.
func (b *bench) calls(ctx context.Context, t *page.Table) error {
	t.Row("Response", "apishelf: CPU, latency", "Peer: CPU, latency", "Less CPU")
	for _, c := range []struct {
		name        string
		rows, calls int
	}{{"1 row (0.1 KB)", 1, 3000}, {"150 rows (17 KB)", 150, 1000}, {"1,500 rows (175 KB)", 1500, 200}} {
		ours, err := perCall(b.server(ctx, "--spec", b.RowsSpec), rows(c.rows), c.calls)
		if err != nil {
			return err
		}
		theirs := probe{tool: "rows", arguments: fmt.Sprintf(`{"limit":%d}`, c.rows), want: rig.FirstRow}
		peer, err := perCall(b.peerServing(ctx, b.RowsSpec, "all"), theirs, c.calls)
		if err != nil {
			return err
		}
		t.Row(c.name, ms(ours.CPU)+", "+ms(ours.Wall), ms(peer.CPU)+", "+ms(peer.Wall), times(peer.CPU, ours.CPU))
	}
	return nil
}

// perCall returns the median latency and the server's mean CPU time, after as many calls to warm it up.
func perCall(server launcher, p probe, calls int) (rig.Usage, error) {
	s, err := rig.Stdio(server())
	if err != nil {
		return rig.Usage{}, err
	}
	defer s.Stop()
	return perCallOn(s, p, calls)
}

func perCallOn(s *rig.Session, p probe, calls int) (rig.Usage, error) {
	all := allowance{calls, time.Hour}
	if _, err := all.median(p.on(s)); err != nil {
		return rig.Usage{}, err
	}
	before := s.CPU()
	used, err := all.median(p.on(s))
	used.CPU = (s.CPU() - before) / time.Duration(calls)
	return used, err
}
