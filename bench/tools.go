package main

import (
	"cmp"
	"context"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
)

// A timing is how long a probe took in each way.
type timing struct {
	probe
	// first is the first call of the tool in a server that began with an empty cache, and has answered the probes before it.
	first, warm, http, shell time.Duration
}

// tools times every tool in every way, on inputs of three sizes.
func (b *bench) tools(ctx context.Context, t *page.Table) error {
	var bySize sized[[]timing]
	for size := range bySize {
		suites, err := b.suites(ctx, size)
		if err != nil {
			return err
		}
		for _, s := range suites {
			timings, err := b.inEveryWay(ctx, s)
			if err != nil {
				return err
			}
			bySize[size] = append(bySize[size], timings...)
		}
	}
	t.Row("Tool", "stdio, first call (cold)", "stdio, warm", "HTTP, warm", "Command line, warm cache")
	for i, first := range bySize[small] {
		row := sized[timing]{first, bySize[large][i], bySize[tenfold][i]}
		shell := ""
		if first.shell != 0 {
			shell = row.cell(func(x timing) string { return millis(x.shell) })
		}
		t.Row(first.String(), row.cell(func(x timing) string { return millis(x.first) }),
			row.cell(func(x timing) string { return millis(x.warm) }), row.cell(func(x timing) string { return millis(x.http) }), shell)
	}
	return nil
}

// inEveryWay times a suite over stdio, over HTTP and from the command line.
func (b *bench) inEveryWay(ctx context.Context, s suite) ([]timing, error) {
	timings, err := b.overStdio(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := b.addHTTP(ctx, s, timings); err != nil {
		return nil, err
	}
	return timings, b.addShell(ctx, s, timings)
}

// firstAndWarm times a probe's first call in a session, and its later ones.
func firstAndWarm(p probe, s *rig.Session) (first, warm time.Duration, err error) {
	if p.stored != nil {
		const member = `"handle":"`
		answer, err := s.Call(p.stored.tool, p.stored.arguments, member)
		if err != nil {
			return 0, 0, err
		}
		_, rest, _ := strings.Cut(string(answer), member)
		handle, _, _ := strings.Cut(rest, `"`)
		p.arguments = strings.Replace(p.arguments, "$HANDLE", handle, 1)
	}
	once, err := p.on(s)()
	if err != nil {
		return 0, 0, err
	}
	later, err := allowance{101, 100 * time.Millisecond}.median(p.on(s))
	return once.Wall, later.Wall, err
}

func (b *bench) overStdio(ctx context.Context, s suite) ([]timing, error) {
	if err := b.EmptyCache(); err != nil {
		return nil, err
	}
	session, err := rig.Stdio(b.Apishelf(ctx, s.flags...))
	if err != nil {
		return nil, err
	}
	defer session.Stop()
	timings := make([]timing, len(s.probes))
	for i, p := range s.probes {
		timings[i].probe = p
		timings[i].first, timings[i].warm, err = firstAndWarm(p, session)
		if err != nil {
			return nil, err
		}
	}
	return timings, nil
}

func (b *bench) addHTTP(ctx context.Context, s suite, timings []timing) error {
	// Over HTTP, a server fetches from loopback and saves files only if it is told to.
	permissions := []string{"--allow-spec-hosts", b.API.Listener.Addr().String(), "--download-dir", b.Downloads()}
	server, err := rig.Listen(ctx, b.Apishelf(ctx, append(permissions, s.flags...)...))
	if err != nil {
		return err
	}
	defer server.Stop()
	session, err := server.Connect(ctx)
	if err != nil {
		return err
	}
	if s.overHTTP != nil {
		s.probes = s.overHTTP
	}
	for i, p := range s.probes {
		_, timings[i].http, err = firstAndWarm(p, &session.Session)
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) addShell(ctx context.Context, s suite, timings []timing) error {
	for i, p := range s.probes {
		if p.stored != nil { // A handle ends with its process.
			continue
		}
		used, err := allowance{5, 100 * time.Millisecond}.median(warm(b.inShell(ctx, p, s.flags...)))
		if err != nil {
			return err
		}
		timings[i].shell = used.Wall
	}
	return nil
}

// specs times the tools that work on a spec on each real one, and shows the slowest.
func (b *bench) specs(ctx context.Context, t *page.Table) error {
	subjects, err := realSpecs(ctx)
	if err != nil {
		return err
	}
	t.Row("Spec", "Median tool, warm", "Slowest tool, warm", "Slowest first call")
	for _, s := range subjects {
		suites, err := b.specSuites(s)
		if err != nil {
			return err
		}
		timings, err := b.allOverStdio(ctx, s.name, suites)
		if err != nil {
			return err
		}
		// These two read whole specs on every call, and would hide the rest.
		timings = slices.DeleteFunc(timings, func(x timing) bool { return x.tool == "diff_endpoints" || x.tool == "refresh_spec" })
		slices.SortFunc(timings, func(x, y timing) int { return cmp.Compare(x.warm, y.warm) })
		warm := timings[len(timings)-1]
		first := slices.MaxFunc(timings, func(x, y timing) int { return cmp.Compare(x.first, y.first) })
		t.Row(s.String(), ms(timings[len(timings)/2].warm), warm.String()+", "+ms(warm.warm), first.String()+", "+ms(first.first))
	}
	return nil
}

func (b *bench) allOverStdio(ctx context.Context, input string, suites []suite) ([]timing, error) {
	var all []timing
	for _, s := range suites {
		timings, err := b.overStdio(ctx, s)
		if err != nil {
			return nil, err
		}
		all = append(all, timings...)
	}
	if b.verbose {
		for _, x := range all {
			log.Printf("%s, %s: %s at first, then %s", input, x, ms(x.first), ms(x.warm))
		}
	}
	return all, nil
}
