package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/apishelf/apishelf/bench/internal/inputs"
	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
)

func (b *bench) server(ctx context.Context, flags ...string) launcher {
	return func() *exec.Cmd { return b.Apishelf(ctx, flags...) }
}

func (b *bench) peerServing(ctx context.Context, spec, mode string) launcher {
	return func() *exec.Cmd { return b.Peer(ctx, spec, "--tools", mode) }
}

// start compares the time to a first answer, and the memory by then, with the peer in its fastest mode.
func (b *bench) start(ctx context.Context, t *page.Table) error {
	subjects, err := realSpecs(ctx)
	if err != nil {
		return err
	}
	return b.startBesidePeer(ctx, t, subjects, func(s subject) trial {
		return b.cold(s.endpoint().firstAnswer(b.server(ctx, "--spec", s.file)))
	})
}

// startBesidePeer fills a table that compares a start of apishelf with the peer's start to one endpoint's description.
func (b *bench) startBesidePeer(ctx context.Context, t *page.Table, subjects []subject, start func(subject) trial) error {
	t.Row("Spec", "apishelf", "Peer", "Sooner", "Leaner")
	for _, s := range subjects {
		theirs := probe{tool: "get-api-endpoint-schema", arguments: fmt.Sprintf(`{"endpoint":%q}`, s.path)}
		used, err := allowance{5, 3 * time.Second}.medians(start(s), theirs.firstAnswer(b.peerServing(ctx, s.file, "dynamic")))
		if err != nil {
			return err
		}
		ours, peer := used[0], used[1]
		t.Row(s.String(), cost(ours), cost(peer), times(peer.Wall, ours.Wall), times(peer.Peak, ours.Peak))
	}
	return nil
}

// yaml compares the first and later starts on a YAML spec with those on its JSON twin.
func (b *bench) yaml(ctx context.Context, t *page.Table) error {
	subjects, err := realSpecs(ctx, "Jira", "EC2", "GitHub", "Graph beta", "GitHub, dereferenced")
	if err != nil {
		return err
	}
	t.Row("Spec", "JSON", "YAML, first start", "YAML, later starts", "Later starts against JSON")
	for _, s := range subjects {
		twin, err := inputs.YAML(ctx, s.file)
		if err != nil {
			return err
		}
		if err := b.compareStarts(ctx, t, s, "--spec", twin); err != nil {
			return err
		}
	}
	return nil
}

// overlay compares the first and later starts with an overlay with those without one.
func (b *bench) overlay(ctx context.Context, t *page.Table) error {
	const actions = `{"overlay": "1.1.0", "actions": [
		{"target": "$.paths.*[?@.deprecated == true]", "remove": true},
		{"target": "$..parameters[?@.in == 'query']", "update": {"x-seen": true}}]}`
	subjects, err := realSpecs(ctx, "Jira", "GitHub", "Graph beta")
	if err != nil {
		return err
	}
	file := filepath.Join(b.Folder, "overlay.json")
	if err := os.WriteFile(file, []byte(actions), 0o600); err != nil {
		return err
	}
	t.Row("Spec", "No overlay", "First start", "Later starts", "Later starts against none")
	for _, s := range subjects {
		if err := b.compareStarts(ctx, t, s, "--spec", s.file, "--overlay", file); err != nil {
			return err
		}
	}
	return nil
}

// compareStarts adds a row with a later start on the subject as it is, and the first and later starts with a variant's flags.
func (b *bench) compareStarts(ctx context.Context, t *page.Table, s subject, variant ...string) error {
	first, err := allowance{3, time.Second}.median(b.cold(s.endpoint().firstAnswer(b.server(ctx, variant...))))
	if err != nil {
		return err
	}
	used, err := allowance{9, 2 * time.Second}.medians(
		b.laterStart(ctx, s.endpoint(), "--spec", s.file), b.laterStart(ctx, s.endpoint(), variant...))
	if err != nil {
		return err
	}
	t.Row(s.String(), cost(used[0]), cost(first), cost(used[1]), times(used[1].Wall, used[0].Wall))
	return nil
}

// tokens compares what a model pays to see the tools.
func (b *bench) tokens(ctx context.Context, t *page.Table) error {
	subjects, err := realSpecs(ctx, "Jira", "Zoom", "GitHub") // On the others, the peer needs up to minutes for its list.
	if err != nil {
		return err
	}
	t.Row("Spec", "apishelf", "Peer", "Peer, `--tools dynamic`", "With its list of endpoints")
	for _, s := range subjects {
		cells := []string{s.name}
		dynamic := b.peerServing(ctx, s.file, "dynamic")
		for _, read := range []reading{{b.server(ctx, "--spec", s.file), ""}, {b.peerServing(ctx, s.file, "all"), ""}, {dynamic, ""}, {dynamic, "list-api-endpoints"}} {
			count, err := read.tokens(ctx)
			if err != nil {
				return err
			}
			cells = append(cells, grouped(count))
		}
		t.Row(cells...)
	}
	return nil
}

// A reading is a server's tool list and, if one is named, the answer of a tool without arguments.
type reading struct {
	server launcher
	tool   string
}

func (r reading) tokens(ctx context.Context) (int, error) {
	s, err := rig.Stdio(r.server())
	if err != nil {
		return 0, err
	}
	defer s.Stop()
	tools, err := s.Tools()
	if err != nil {
		return 0, err
	}
	var answer string
	if r.tool != "" {
		answer, err = s.Text(r.tool, "{}")
		if err != nil {
			return 0, err
		}
	}
	return countTokens(ctx, string(tools), answer)
}
