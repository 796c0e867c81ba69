// Package sharedfile changes a file that other processes read and change too, and that must survive a crash.
package sharedfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	retryDelay = 10 * time.Millisecond
	// maxWait is longer than any holder needs, so only a stopped process uses it up.
	maxWait = 2 * time.Minute
)

// Lock waits until no other process or goroutine has locked a file, which need not exist. It makes the file's
// folder, open to its owner only. The caller must call unlock.
func Lock(ctx context.Context, file string) (unlock func(), err error) {
	dir, name := filepath.Split(file)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	// The file itself is replaced by each change, so the lock is on another.
	lock := flock.New(filepath.Join(dir, "."+name+".lock"))
	if _, err := lock.TryLockContext(ctx, retryDelay); err != nil {
		return nil, fmt.Errorf("lock %s, which another apishelf may be changing: %w", file, err)
	}
	return func() { _ = lock.Close() }, nil
}

// Replace gives a file new content. A reader sees the old or the new, never a mix, and only the owner may read it.
// If the file is a symbolic link, its target is replaced.
func Replace(file string, content []byte) error {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
