package rig

import (
	"bufio"
	"bytes"
	"io"
	"os/exec"
	"sync/atomic"
	"time"
)

// Stdio starts a server and opens a session on its standard input and output. The caller stops it.
func Stdio(command *exec.Cmd) (*Session, error) {
	in, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p, err := start(command)
	if err != nil {
		return nil, err
	}
	s := &Session{p, &pipes{p, in, bufio.NewReaderSize(out, 1<<16)}, new(atomic.Int64)}
	if err := s.initialize(); err != nil {
		p.Stop()
		return nil, err
	}
	return s, nil
}

type pipes struct {
	server *Process
	in     io.Writer
	out    *bufio.Reader
}

func (p *pipes) send(message string, answered bool) ([]byte, error) {
	defer time.AfterFunc(patience, func() { _ = p.server.command.Process.Kill() }).Stop()
	if _, err := io.WriteString(p.in, message+"\n"); err != nil || !answered {
		return nil, p.server.explain(err)
	}
	for {
		line, err := p.out.ReadBytes('\n')
		if notification := bytes.HasPrefix(line, []byte(`{"jsonrpc":"2.0","method"`)); err != nil || !notification {
			return line, p.server.explain(err)
		}
	}
}
