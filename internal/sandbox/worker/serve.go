package worker

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	// MaxUnanswered is how many messages a job may have sent whose replies it has not yet taken.
	MaxUnanswered = 256
	// maxOutput bounds a job's message, which its parent has to hold.
	maxOutput = 64 << 20
)

// A Handler does one job inside a worker. It leaves nothing running when it returns.
type Handler func(input Message, parent *Parent) (Message, error)

// A Parent is a job's connection to the program that gave it.
type Parent struct {
	output  *bufio.Writer
	replies chan Message
	memory  *memoryWatch
}

// Send queues a message for [Job.Listen]. It is sent by the next Flush at the latest.
func (p *Parent) Send(m Message) error {
	if err := checkSize(m); err != nil {
		return err
	}
	frame{kind: talkFrame, Message: m}.write(p.output)
	return nil
}

// Flush sends the queued messages.
func (p *Parent) Flush() { _ = p.output.Flush() } // Without a parent, the process is about to end.

// Receive returns the parent's next message, or false if the alarm, which may be nil, rings first. It flushes before it waits.
func (p *Parent) Receive(alarm <-chan time.Time) (Message, bool) {
	if len(p.replies) == 0 {
		p.Flush()
		p.memory.setWaiting(true)
		defer p.memory.setWaiting(false)
	}
	select {
	case m := <-p.replies:
		return m, true
	case <-alarm:
		return Message{}, false
	}
}

func checkSize(m Message) error {
	if size := len(m.Head) + len(m.Body); size > maxOutput {
		return fmt.Errorf("a value of %d MB is past the limit of %d MB", size>>20, maxOutput>>20)
	}
	return nil
}

// Serve returns at once, unless this process was started as a worker of a kind. Then it does jobs until
// the parent is gone, and exits. Headroom is how many bytes a job may allocate before the garbage collector first runs.
func Serve(kind string, headroom int, handle Handler) {
	if !slices.Equal(os.Args, []string{processName, kind}) {
		return
	}
	// A terminal and a service manager signal the whole group, but the parent still has calls to finish.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	// If the machine runs out of memory, Linux then ends a worker rather than the server.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	type job struct {
		frame
		parent *Parent
	}
	jobs := make(chan job)
	memory := newMemoryWatch(headroom)
	output := bufio.NewWriterSize(os.Stdout, pipeBuffer)
	// The goroutine that runs init is tied to its thread, which makes every switch to it slow.
	go func() {
		_, _ = output.WriteString(readyLine)
		_ = output.Flush()
		for next := range jobs {
			memory.begin(next.memory)
			finish(handle(next.Message, next.parent)).write(output)
			_ = output.Flush()
			memory.end()
		}
	}()
	go func() {
		input := bufio.NewReaderSize(os.Stdin, pipeBuffer)
		var parent *Parent
		for {
			// The pipe closes when the parent ends, however it does. No job can keep this loop from seeing that.
			f, err := readFrame(input)
			switch {
			case err != nil:
				syscall.Exit(0)
			case f.kind == startFrame:
				parent = &Parent{output, make(chan Message, MaxUnanswered), memory}
				jobs <- job{f, parent}
			default:
				parent.replies <- f.Message
			}
		}
	}()
	select {}
}

// finish returns the frame that ends a job.
func finish(result Message, err error) frame {
	if err == nil {
		err = checkSize(result)
	}
	if err != nil {
		const longest = 100_000
		return frame{kind: errorFrame, Message: Message{Body: []byte(prose.HeadBytes(err.Error(), longest))}}
	}
	return frame{kind: resultFrame, Message: result}
}
