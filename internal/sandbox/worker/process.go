package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	// processName stands in place of the program's name, and with the kind makes the program a worker.
	processName = "apishelf-worker"
	// readyLine is a worker's first line, after whatever the program's other packages print as they start.
	readyLine = processName + " is ready\n"
	// startTime is how long a program may take to get to that line.
	startTime = 30 * time.Second
	// holdTime is the longest that a reply which can wait is held.
	holdTime = 10 * time.Millisecond
	// pipeBuffer is about what a pipe holds.
	pipeBuffer = 64 << 10
)

// A process is a worker as its parent sees it.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout io.Closer
	output        *bufio.Reader
	stderr        firstBytes
	// exited is closed when the process has ended, and its state and stderr can be read.
	exited chan struct{}
	// killTimer ends a process that takes too long to start, or has been idle for too long.
	killTimer *time.Timer

	mu    sync.Mutex
	input *bufio.Writer
	// jobsDone tells the messages of the current job from late ones of an earlier job.
	jobsDone int
}

func start(ctx context.Context, kind string) (*process, error) {
	w, err := launch(kind)
	if err != nil {
		return nil, fmt.Errorf("could not start a worker process: %w", err)
	}
	w.killTimer = time.AfterFunc(startTime, w.stop)
	defer w.killTimer.Stop()
	defer context.AfterFunc(ctx, w.kill)()
	for err == nil {
		var line string
		line, err = w.output.ReadString('\n')
		if strings.HasSuffix(line, readyLine) {
			return w, nil
		}
	}
	w.stop()
	said := prose.Clip(string(w.stderr), 200)
	return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("could not start a worker process (%s): %s", w.cmd.ProcessState, said))
}

func launch(kind string) (*process, error) {
	path, err := ownExecutable()
	if err != nil {
		return nil, err
	}
	w := &process{exited: make(chan struct{})}
	w.cmd = &exec.Cmd{Path: path, Args: []string{processName, kind}, Env: []string{}, Stderr: &w.stderr}
	input, err := w.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Unlike one from StdoutPipe, this pipe can still be read after the process has been waited for.
	output, childsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childsEnd.Close()
	w.cmd.Stdout = childsEnd
	w.stdin = input
	w.stdout = output
	w.input = bufio.NewWriterSize(input, pipeBuffer)
	w.output = bufio.NewReaderSize(output, pipeBuffer)
	if err := w.cmd.Start(); err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go func() {
		_ = w.cmd.Wait() // Whoever needs to know how it ended reads its state.
		close(w.exited)
	}()
	return w, nil
}

func ownExecutable() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			if s.Key == "-buildmode" && s.Value != "exe" && s.Value != "pie" {
				return "", fmt.Errorf("this code is built as a %s, not as a program", s.Value)
			}
		}
	}
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil // This still works after an upgrade has replaced the file.
	}
	return os.Executable()
}

// run returns the frame that ends a job. An error means that the process is gone.
func (w *process) run(job Job) (frame, error) {
	number := w.jobsDone
	send := func(f frame) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.jobsDone != number {
			return
		}
		wasEmpty := w.input.Buffered() == 0
		f.write(w.input)
		if !f.CanWait {
			_ = w.input.Flush() // If the process is gone, reading fails too.
		} else if wasEmpty {
			time.AfterFunc(holdTime, w.flush)
		}
	}
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.jobsDone++
	}()
	send(frame{startFrame, job.Memory, job.Input})
	reply := func(m Message) { send(frame{kind: talkFrame, Message: m}) }
	for {
		f, err := readFrame(w.output)
		if err != nil || f.kind != talkFrame {
			return f, err
		}
		job.Listen(f.Message, reply)
	}
}

func (w *process) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.input.Flush()
}

func (w *process) kill() { _ = w.cmd.Process.Kill() } // It may have ended already.

// stop kills the process and waits for it.
func (w *process) stop() {
	w.kill()
	<-w.exited
	_ = w.stdout.Close()
}

func (w *process) hasExited() bool {
	select {
	case <-w.exited:
		return true
	default:
		return false
	}
}

// ranOutOfMemory also covers a request so large that Go's runtime ends the process before our own watch does.
func (w *process) ranOutOfMemory() bool {
	return w.cmd.ProcessState.ExitCode() == memoryExitCode ||
		bytes.Contains(w.stderr, []byte("out of memory")) || bytes.Contains(w.stderr, []byte("stack overflow"))
}

// firstBytes is a writer that keeps the start of what it is given.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	const size = 1000
	*b = append(*b, p[:min(len(p), size-len(*b))]...)
	return len(p), nil
}
