package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

func init() {
	if len(os.Args) == 2 && os.Args[1] == "test" {
		fmt.Print("a line that another package prints\nand half of one")
	}
	if len(os.Args) == 2 && os.Args[1] == "unwilling" {
		fmt.Fprintln(os.Stderr, "DATABASE_URL is not set")
		os.Exit(1)
	}
	Serve("test", 1<<20, obey)
}

// obey does what the input's body says.
func obey(input Message, parent *Parent) (Message, error) {
	answer := ""
	switch string(input.Body) {
	case "pid":
		answer = strconv.Itoa(os.Getpid())
	case "environment":
		answer = os.Getenv("SECRET")
	case "fail":
		return Message{}, errors.New("as asked")
	case "ask", "ask and leave", "spin":
		_ = parent.Send(Message{})
		parent.Flush()
		for string(input.Body) == "spin" {
			answer = ""
		}
		if string(input.Body) == "ask" {
			reply, _ := parent.Receive(nil)
			return reply, nil
		}
	case "hoard":
		for all := [][]byte{}; ; {
			all = append(all, make([]byte, 1<<20))
		}
	case "wait and hoard":
		parent.Receive(time.After(5 * watchInterval))
		hoard := make([]byte, 64<<20)
		time.Sleep(5 * time.Second) // The watch ends this long before.
		answer = string(hoard[:1])
	case "litter":
		for range 2000 {
			answer = strings.Repeat("x", 1<<18)[:1]
		}
	case "recurse":
		var deeper func(n int) int
		deeper = func(n int) int { return deeper(n+1) + 1 }
		deeper(0)
	case "flood":
		return Message{Body: make([]byte, maxOutput+1)}, nil
	}
	return Message{Body: []byte(answer)}, nil
}

func newJob(order string) Job {
	return Job{Subject: "the job", Limits: Limits{time.Minute, 32 << 20}, Input: Message{Body: []byte(order)}, Listen: func(Message, func(Message)) {}}
}

func mustRun(t *testing.T, p *Pool, job Job) string {
	t.Helper()
	result, err := p.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return string(result.Body)
}

func TestWorkerIsKeptUntilItIsStopped(t *testing.T) {
	p := NewPool("test", 1)
	first := mustRun(t, p, newJob("pid"))
	if _, err := p.Run(t.Context(), newJob("fail")); err == nil || err.Error() != "as asked" {
		t.Errorf("got %v", err)
	}
	mustRun(t, p, newJob("litter"))
	if mustRun(t, p, newJob("pid")) != first {
		t.Error("the worker was not kept")
	}
	p.idle[0].kill()
	<-p.idle[0].exited
	if mustRun(t, p, newJob("pid")) == first {
		t.Error("a dead worker answered")
	}
}

func TestWorkerHasNoEnvironment(t *testing.T) {
	t.Setenv("SECRET", "s")
	if got := mustRun(t, NewPool("test", 1), newJob("environment")); got != "" {
		t.Errorf("it saw %q", got)
	}
}

func TestLimits(t *testing.T) {
	p := NewPool("test", 1)
	spin := newJob("spin")
	spin.Time = 10 * time.Millisecond
	flood := newJob("flood")
	flood.Memory = 4 * maxOutput
	for want, jobs := range map[string][]Job{
		"the job passed its time limit of 10ms":       {spin},
		"the job passed its memory limit of 32 MB":    {newJob("hoard"), newJob("wait and hoard"), newJob("recurse")},
		"a value of 64 MB is past the limit of 64 MB": {flood},
	} {
		for _, job := range jobs {
			if _, err := p.Run(t.Context(), job); fmt.Sprint(err) != want {
				t.Errorf("%s: got %v", job.Input.Body, err)
			}
			mustRun(t, p, newJob("pid"))
		}
	}
}

func TestCancellationKillsTheWorker(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	job := newJob("spin")
	job.Listen = func(Message, func(Message)) { cancel() }
	if _, err := NewPool("test", 1).Run(ctx, job); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestJobWaitsOnlyAsLongAsItsMaxWait(t *testing.T) {
	p := NewPool("test", 1)
	holding := newJob("ask")
	holding.Listen = func(_ Message, reply func(Message)) {
		defer reply(Message{})
		waiting := newJob("pid")
		waiting.MaxWait = time.Millisecond
		if _, err := p.Run(t.Context(), waiting); !errors.Is(err, errBusy) {
			t.Errorf("got %v", err)
		}
	}
	mustRun(t, p, holding)
}

func TestBusyWorkerEndsWithItsParent(t *testing.T) {
	w, err := start(t.Context(), "test")
	if err != nil {
		t.Fatal(err)
	}
	job := newJob("spin")
	job.Listen = func(Message, func(Message)) { _ = w.stdin.Close() } // The system does this when a parent dies.
	if _, err := w.run(job); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestLateReplyDoesNotReachTheNextJob(t *testing.T) {
	p := NewPool("test", 1)
	var late func(Message)
	first := newJob("ask and leave")
	first.Listen = func(_ Message, reply func(Message)) { late = reply }
	mustRun(t, p, first)
	second := newJob("ask")
	second.Listen = func(_ Message, reply func(Message)) {
		late(Message{Body: []byte("for another caller")})
		reply(Message{Body: []byte("its own")})
	}
	if got := mustRun(t, p, second); got != "its own" {
		t.Errorf("got %q", got)
	}
}

func TestProgramThatCannotStartIsQuoted(t *testing.T) {
	if _, err := NewPool("unwilling", 1).Run(t.Context(), newJob("pid")); !strings.Contains(fmt.Sprint(err), "DATABASE_URL is not set") {
		t.Errorf("got %v", err)
	}
}
