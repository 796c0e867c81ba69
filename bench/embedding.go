package main

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
	"github.com/apishelf/apishelf/bench/internal/stock"
)

// goPrograms are the two programs besides apishelf that can serve a spec.
type goPrograms struct {
	spec, onGoAPI, generated string
	// generation is how long apishelf took to write the generated server.
	generation time.Duration
}

func (b *bench) buildPrograms(ctx context.Context, spec string) (goPrograms, error) {
	module := filepath.Join(b.Folder, "generated-"+strings.TrimSuffix(filepath.Base(spec), ".json"))
	_, generation, err := rig.Run(b.Apishelf(ctx, "generate", "--spec="+spec, "--out-dir", module))
	if err != nil {
		return goPrograms{}, err
	}
	if err := stock.Do(exec.CommandContext(ctx, "go", "mod", "tidy", "-C", module)); err != nil {
		return goPrograms{}, err
	}
	programs := goPrograms{spec: spec, generation: generation.Wall}
	programs.generated, err = stock.Build(ctx, module, b.Folder)
	if err != nil {
		return goPrograms{}, err
	}
	programs.onGoAPI, err = stock.Build(ctx, "embedded", b.Folder)
	return programs, err
}

// goServers returns the launchers of both programs, which send their calls to the mock API.
func (b *bench) goServers(ctx context.Context, programs goPrograms, flags ...string) (onGoAPI, generated launcher) {
	flags = append([]string{"--server-url", b.API.URL}, flags...)
	onGoAPI = func() *exec.Cmd {
		return b.Command(ctx, programs.onGoAPI, append([]string{"--spec", programs.spec}, flags...)...)
	}
	generated = func() *exec.Cmd { return b.Command(ctx, programs.generated, flags...) }
	return onGoAPI, generated
}

// embedding compares the three ways to serve GitHub's spec.
func (b *bench) embedding(ctx context.Context, t *page.Table) error {
	subjects, err := realSpecs(ctx, "GitHub")
	if err != nil {
		return err
	}
	s := subjects[0]
	programs, err := b.buildPrograms(ctx, s.file)
	if err != nil {
		return err
	}
	onGoAPI, generated := b.goServers(ctx, programs)

	t.Row("Server", "First answer", "CPU for a `read_endpoint`")
	for _, way := range []struct {
		name   string
		server launcher
	}{
		{"`apishelf --spec`", b.server(ctx, "--spec", s.file)},
		{"A program on the Go API", onGoAPI},
		{"A generated server (written in " + ms(programs.generation) + ")", generated},
	} {
		first, err := allowance{9, 2 * time.Second}.median(b.cold(s.endpoint().firstAnswer(way.server)))
		if err != nil {
			return err
		}
		call, err := perCall(way.server, s.callers()[0], 2000)
		if err != nil {
			return err
		}
		t.Row(way.name, cost(first), ms(call.CPU))
	}
	return nil
}
