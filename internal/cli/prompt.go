package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/apishelf/apishelf/internal/call/signin"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// maxTyped is the length at which package term cuts a line short.
const maxTyped = 4096

// A prompter answers the questions of signing in, from the terminal or from the lines of standard input.
type prompter struct {
	*program
	// lines are those of standard input that no question has taken. They are nil until it has been read.
	lines []string
}

func (p *prompter) ask(q signin.Question) (answer string, err error) {
	switch {
	case p.terminal.in:
		answer, err = p.askOnTerminal(q)
	case q.IsOnStdin:
		answer, err = p.nextLine()
	default:
		return "", usageError("there is no terminal to ask on; pass %s", q.Flag)
	}
	if err == nil && answer == "" && !q.IsOptional {
		err = usageError("%s: nothing was given, so the login is as it was", q.Label)
	}
	return answer, err
}

func (p *prompter) nextLine() (string, error) {
	if p.lines == nil {
		input, err := p.readInput(textfile.ReadText)
		if err != nil {
			return "", err
		}
		p.lines = strings.Split(string(input), "\n")
	}
	if len(p.lines) == 0 {
		return "", nil
	}
	line := strings.TrimSuffix(p.lines[0], "\r")
	p.lines = p.lines[1:]
	return line, nil
}

// checkAllRead refuses input that was left over, as when a token was wrapped over several lines.
func (p *prompter) checkAllRead() error {
	if strings.TrimSpace(strings.Join(p.lines, "")) != "" {
		return usageError("standard input has more lines than there are secrets; give each secret on one line")
	}
	return nil
}

// askOnTerminal reads in raw mode, since a terminal's own line may be shorter than a token.
func (p *prompter) askOnTerminal(q signin.Question) (string, error) {
	fd := int(p.In.(*os.File).Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, state) //nolint:errcheck // Nothing more could be done.
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{p.In, p.Err}, printable(q.Label)+": ")
	read := terminal.ReadLine
	if q.IsSecret {
		read = func() (string, error) { return terminal.ReadPassword(printable(q.Label) + " (hidden): ") }
	}
	answer, err := p.readInput(func(io.Reader, int64) ([]byte, error) {
		line, err := read()
		return []byte(line), err
	})
	switch {
	case errors.Is(err, io.EOF): // Raw mode reports Ctrl-C so too.
		fmt.Fprint(p.Err, "\r\n")
		return "", exitError{exitInterrupted, errors.New("interrupted; the login is as it was")}
	case len(answer) >= maxTyped:
		return "", usageError("that is too long to type; pipe it in with %s", q.Flag)
	}
	return string(answer), err
}
