package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
)

// A feature is one row of a table: a suite with a single probe, at three sizes.
type feature struct {
	// name has a %s for the three counts.
	name   string
	counts sized[int]
	suite  func(count int) (suite, error)
	// isInGo says that the Go API and generated servers have the feature too. Its suite must serve the rig's StoreSpec.
	isInGo bool
}

func (f feature) String() string { return fmt.Sprintf(f.name, f.counts.cell(grouped)) }

// A featureTiming adds to a timing what only the table of features has.
type featureTiming struct {
	timing
	// start is from the launch of a server with an empty cache to the probe's answer.
	start              rig.Usage
	onGoAPI, generated time.Duration
}

// features times scripts, workers, files, streams, the shelf, overlays and the formats of docs through each interface.
func (b *bench) features(ctx context.Context, t *page.Table) error {
	programs, err := b.buildPrograms(ctx, b.StoreSpec)
	if err != nil {
		return err
	}
	var inGo page.Table
	t.Row("Feature", "Launch to the answer (cold)", "MB by then", "stdio, warm", "HTTP, warm", "Command line, warm cache")
	inGo.Row("Feature", "Go API, warm", "Generated server, warm")
	for _, f := range append(b.callingFeatures(), b.readingFeatures(ctx)...) {
		if !strings.Contains(f.name, b.only) {
			continue
		}
		var row sized[featureTiming]
		for size, count := range f.counts {
			row[size], err = b.timeFeature(ctx, f, count, programs)
			if err != nil {
				return fmt.Errorf("%s: %w", f, err)
			}
		}
		cell := func(way func(featureTiming) time.Duration) string {
			return row.cell(func(x featureTiming) string { return millis(way(x)) })
		}
		t.Row(f.String(), cell(func(x featureTiming) time.Duration { return x.start.Wall }),
			row.cell(func(x featureTiming) string { return figure(float64(x.start.Peak) / 1e6) }),
			cell(func(x featureTiming) time.Duration { return x.warm }), cell(func(x featureTiming) time.Duration { return x.http }),
			cell(func(x featureTiming) time.Duration { return x.shell }))
		if f.isInGo {
			inGo.Row(f.String(), cell(func(x featureTiming) time.Duration { return x.onGoAPI }),
				cell(func(x featureTiming) time.Duration { return x.generated }))
		}
		if b.verbose {
			log.Printf("%s: %s ms of CPU to the first answer", f, cell(func(x featureTiming) time.Duration { return x.start.CPU }))
		}
	}
	t.WriteString("\n" + inGo.String())
	return b.SetShelf(nil)
}

func (b *bench) timeFeature(ctx context.Context, f feature, count int, programs goPrograms) (x featureTiming, err error) {
	s, err := f.suite(count)
	if err != nil {
		return x, err
	}
	p := s.probes[0]
	x.start, err = allowance{5, 200 * time.Millisecond}.median(b.cold(p.firstAnswer(b.server(ctx, s.flags...))))
	if err != nil {
		return x, err
	}
	timings, err := b.inEveryWay(ctx, s)
	if err != nil {
		return x, err
	}
	x.timing = timings[0]
	if !f.isInGo {
		return x, nil
	}
	onGoAPI, generated := b.goServers(ctx, programs, "--upload-dir", b.Folder, "--download-dir", b.Downloads())
	x.onGoAPI, err = warmCall(onGoAPI, p)
	if err != nil {
		return x, err
	}
	x.generated, err = warmCall(generated, p)
	return x, err
}

func warmCall(server launcher, p probe) (time.Duration, error) {
	s, err := rig.Stdio(server())
	if err != nil {
		return 0, err
	}
	defer s.Stop()
	_, warm, err := firstAndWarm(p, s)
	return warm, err
}
