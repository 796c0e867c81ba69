// Command bench times apishelf's tools on real and made inputs, beside its peers, and prints
// the tables of docs/performance.md. It needs Linux, npm and micromamba, and runs from the repository's root:
//
//	go run -C bench . [-write] [SECTION...]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
)

// A bench is one run.
type bench struct {
	*rig.Rig
	verbose bool
	// before is the binary that plays the jobs one call at a time, if it is not the measured one.
	before string
	// only is text that the name of a feature must hold to be measured.
	only string
}

// A section fills the table of its name.
type section struct {
	name    string
	measure func(*bench, context.Context, *page.Table) error
}

func sections() []section {
	return []section{
		{"start", (*bench).start}, {"again", (*bench).again}, {"yaml", (*bench).yaml}, {"overlay", (*bench).overlay},
		{"tokens", (*bench).tokens}, {"calls", (*bench).calls}, {"embedding", (*bench).embedding}, {"scripts", (*bench).scripts},
		{"jobs", (*bench).jobs}, {"peers", (*bench).peers},
		{"tools", (*bench).tools}, {"features", (*bench).features}, {"specs", (*bench).specs}, {"growth", (*bench).growth},
	}
}

func main() {
	binary := flag.String("apishelf", "", "the `binary` to measure (default: build it)")
	write := page.WriteFlag()
	b := new(bench)
	flag.BoolVar(&b.verbose, "v", false, "log each tool's times and each job's turns, of which the tables show only some")
	flag.StringVar(&b.before, "before", "", "the `binary` that plays the jobs one call at a time (default: the measured one)")
	flag.StringVar(&b.only, "only", "", "of the features, measure only the rows whose name holds this `text`")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, flag.Args(), *binary, *write)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, names []string, binary string, write bool) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	b.Rig, err = rig.New(ctx, binary)
	if err != nil {
		return err
	}
	defer b.Close()
	for _, s := range append([]section{{"machine", (*bench).machine}}, chosen...) {
		var t page.Table
		started := time.Now()
		if err := s.measure(b, ctx, &t); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Printf("## %s (%s)\n\n", s.name, time.Since(started).Round(time.Second))
		if err := t.Publish(s.name, write); err != nil {
			return err
		}
	}
	return nil
}

// choose returns the named sections, or all if none is named.
func choose(names []string) ([]section, error) {
	var all []string
	var chosen []section
	for _, s := range sections() {
		all = append(all, s.name)
		if len(names) == 0 || slices.Contains(names, s.name) {
			chosen = append(chosen, s)
		}
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("no section %q; the sections are %v", name, all)
		}
	}
	return chosen, nil
}
