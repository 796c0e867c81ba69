package login

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

const (
	commandTimeout = 45 * time.Second
	maxTokenBytes  = 64 << 10
)

// keyOfCommand returns the command's token as a key. That for calls is kept, since it learns from a 401 which word
// goes before the token. Without a spec it is a bearer token, which has nothing to learn.
func (l *Login) keyOfCommand(s *spec.Spec) *auth.Key {
	if s == nil {
		return auth.NewRenewedKey(auth.PlaceOf(&spec.Scheme{}), l.printedToken)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.commandSpec != s {
		l.commandSpec = s
		l.commandKey = auth.NewRenewedKey(auth.TokenPlace(s), l.printedToken)
	}
	return l.commandKey
}

// printedToken runs the command at first, and again when the API has refused what it printed.
func (l *Login) printedToken(ctx context.Context, refused string) (string, error) {
	if err := l.fetching.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer l.fetching.Release(1)
	command := l.current().command
	if l.printedBy == command && l.printed != "" && l.printed != refused {
		return l.printed, nil
	}
	token, err := runCommand(ctx, command, l.CommandDir)
	if err != nil {
		return "", err
	}
	l.printed = token
	l.printedBy = command
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mask([]string{token[strings.LastIndexByte(token, ' ')+1:]}) // It may start with "Bearer".
	return token, nil
}

// splitCommand returns the words of a token command. It reads quotes as a shell does, and expands nothing.
func splitCommand(line string) ([]string, error) {
	words, err := shellquote.Split(line)
	if err != nil || len(words) == 0 {
		return nil, errors.New("want a program and its arguments, with each quote closed, as in 'gh auth token'")
	}
	return words, nil
}

// AbsoluteCommand returns a token command with the path of its program, if that is relative, made absolute.
func AbsoluteCommand(line string) (string, error) {
	words, err := splitCommand(line)
	if err != nil || filepath.IsAbs(words[0]) || filepath.Base(words[0]) == words[0] {
		return line, err
	}
	words[0] = source.Abs("", words[0])
	return shellquote.Join(words...), nil
}

// TryCommand runs a token command as it would run once saved, and says what is wrong with it.
func TryCommand(ctx context.Context, line string) error {
	home, _ := os.UserHomeDir() // Without one, it runs here.
	_, err := runCommand(ctx, line, home)
	return err
}

// runCommand returns the token that a program prints. The program gets no input, which may be an MCP client's.
func runCommand(ctx context.Context, line, dir string) (string, error) {
	words, err := splitCommand(line)
	if err != nil {
		return "", fmt.Errorf("the token command: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, fmt.Errorf("no token after %s", commandTimeout))
	defer cancel()
	var stdout, stderr cappedBuffer
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir = dir
	command.Stdout = &stdout
	command.Stderr = &stderr
	command.WaitDelay = time.Second // It may leave an agent running, which keeps the pipes open.
	err = command.Run()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("the token command %s failed: %s", words[0], strings.TrimSuffix(err.Error()+": "+prose.Clip(string(stderr), 300), ": "))
	}
	text, _ := textfile.ReadText(bytes.NewReader(stdout), int64(len(stdout))) // Reading from memory cannot fail.
	token := strings.TrimSpace(string(text))
	if token == "" || len(stdout) > maxTokenBytes || !httpguts.ValidHeaderFieldValue(token) {
		return "", fmt.Errorf("the token command %s must print the token and nothing else, on one line", words[0])
	}
	return token, nil
}

// A cappedBuffer keeps the first bytes that it is given, a few more than a token may have.
type cappedBuffer []byte

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(*b) <= maxTokenBytes {
		*b = append(*b, p...)
	}
	return len(p), nil
}
