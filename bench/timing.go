package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apishelf/apishelf/bench/internal/rig"
)

// A trial does something once and says what that took.
type trial func() (rig.Usage, error)

// An allowance bounds how often trials are repeated: slow ones vary less, and so need fewer runs.
type allowance struct {
	runs int
	time time.Duration
}

// medians repeats the trials in turn, so that a disturbance of the machine hits all,
// and returns the run of median length of each. Each runs at least once.
func (a allowance) medians(trials ...trial) ([]rig.Usage, error) {
	runs := make([][]rig.Usage, len(trials))
	var spent time.Duration // by the measured runs, so a slow preparation costs none of them
	for n := 0; n == 0 || n < a.runs && spent < a.time; n++ {
		for i, try := range trials {
			used, err := try()
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], used)
			spent += used.Wall
		}
	}
	medians := make([]rig.Usage, len(trials))
	for i, all := range runs {
		slices.SortFunc(all, func(x, y rig.Usage) int { return cmp.Compare(x.Wall, y.Wall) })
		medians[i] = all[(len(all)-1)/2]
	}
	return medians, nil
}

func (a allowance) median(try trial) (rig.Usage, error) {
	medians, err := a.medians(try)
	if err != nil {
		return rig.Usage{}, err
	}
	return medians[0], nil
}

// A probe is a tool call. In its arguments and its command, $NEW stands for a name that differs on each run.
type probe struct {
	tool, arguments string
	// want is text that a right answer holds.
	want string
	// variant tells apart the probes of one tool.
	variant string
	// shell, if set, is a command that does the same, such as "call …". It is timed in place of "tool …".
	shell []string
	// stored is a call to make first, whose result's handle takes the place of $HANDLE in arguments.
	stored *probe
}

func (p probe) String() string {
	if p.variant != "" {
		return "`" + p.tool + "`, " + p.variant
	}
	return "`" + p.tool + "`"
}

// on is the trial of making the call in a session.
func (p probe) on(s *rig.Session) trial {
	return func() (rig.Usage, error) {
		arguments := withNewName(p.arguments)
		sent := time.Now()
		_, err := s.Call(p.tool, arguments, p.want)
		return rig.Usage{Wall: time.Since(sent)}, err
	}
}

func withNewName(text string) string { return strings.ReplaceAll(text, "$NEW", rand.Text()) }

// inShell is the trial of making the call from the command line. The flags are those of a server with the tool.
func (b *bench) inShell(ctx context.Context, p probe, flags ...string) trial {
	args := p.shell
	if args == nil {
		args = append([]string{"tool", p.tool, p.arguments}, flags...)
	}
	return command(func() *exec.Cmd {
		c := b.Apishelf(ctx, args...)
		for i, arg := range c.Args {
			c.Args[i] = withNewName(arg)
		}
		return c
	}, p.want)
}

// command is the trial of running a program, whose output must hold the wanted text.
func command(program launcher, want string) trial {
	return func() (rig.Usage, error) {
		c := program()
		out, used, err := rig.Run(c)
		if err == nil && !bytes.Contains(out, []byte(want)) {
			err = fmt.Errorf("%s gave a wrong answer (want %q): %.500s", c, want, out)
		}
		return used, err
	}
}

// A launcher makes a command. A command runs only once.
type launcher func() *exec.Cmd

// firstAnswer is the trial of what a client does at its start: launch a server, list its tools and make a call.
func (p probe) firstAnswer(server launcher) trial {
	return func() (rig.Usage, error) {
		s, err := rig.Stdio(server())
		if err != nil {
			return rig.Usage{}, err
		}
		_, err = s.Tools()
		if err == nil {
			_, err = p.on(s)()
		}
		return s.Stop(), err
	}
}

// cold empties apishelf's cache before each run of a trial.
func (b *bench) cold(try trial) trial {
	return func() (rig.Usage, error) {
		if err := b.EmptyCache(); err != nil {
			return rig.Usage{}, err
		}
		return try()
	}
}

// after runs prepare once, unmeasured, before the first run of a trial.
func after(prepare, try trial) trial {
	prepareOnce := sync.OnceValues(prepare)
	return func() (rig.Usage, error) {
		if _, err := prepareOnce(); err != nil {
			return rig.Usage{}, err
		}
		return try()
	}
}

// warm runs a trial once before it is measured, so that it finds whatever it keeps in memory or in the cache.
func warm(try trial) trial { return after(try, try) }
