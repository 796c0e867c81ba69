// Package results keeps what a call got for a while, under a handle: a body that was too large to show,
// so that the caller can query it, or the link to a next page.
package results

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/tool"
)

// LongestPreview is the most bytes to show of a value that is stored. It need only show what to select.
const LongestPreview = 12_000

// A handle is a letter, so that no model takes it for a number, and random digits, which cost the fewest
// tokens: one for each three. Binding it to its caller is not enough, since clients behind one address are one caller.
const (
	// memoryDigits must outlast guessing by requests. At 10,000 a second, hitting one of 1,000 results takes 3 years.
	memoryDigits = 15
	// sharedDigits (89 bits) must outlast guessing by whoever has copied the files, whose key is the handle.
	sharedDigits = 27
)

// Options configure a Store. TTL and MaxBytes are required.
type Options struct {
	// TTL is how long a result is kept.
	TTL time.Duration
	// MaxBytes bounds all results together, in memory and again on disk. The latest is kept whatever its size.
	MaxBytes int
	// CacheDir, if set, is a cache folder through which processes share their results.
	CacheDir string
	// Logger, if set, is told when a result cannot be shared.
	Logger *slog.Logger
	// Spelling is how messages name settings.
	Spelling config.Spelling
}

// A Store holds JSON values, each for the caller who put it there. It is safe for concurrent use.
// A nil Store, for a process that makes one call, keeps nothing and gives empty handles.
type Store struct {
	opts   Options
	shared *folder // nil without a cache folder

	mu      sync.Mutex
	entries []*entry // oldest first
}

type entry struct {
	owner, handle string
	body          jsontext.Value
	expiry        *time.Timer
}

// New returns an empty store. With a cache folder, it removes the expired results there from now on, whoever left them.
func New(opts Options) *Store {
	opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	s := &Store{opts: opts}
	if opts.CacheDir != "" {
		s.shared = openFolder(opts)
	}
	return s
}

// callerOf returns the caller in an owner. See [Store.Put].
func callerOf(owner string) string {
	caller, _, _ := strings.Cut(owner, "\x00")
	return caller
}

func newHandle(digits int) string {
	limit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
	n, _ := rand.Int(rand.Reader, limit) // The reader never fails.
	return fmt.Sprintf("r%0*d", digits, n)
}

// Put keeps body, which must not change afterwards, and returns its handle, which works only for the same owner.
// The owner is the request's Caller, which may go on with a zero byte and what the handle may be used for.
func (s *Store) Put(request tool.Request, body jsontext.Value) (handle string) {
	if s == nil {
		return ""
	}
	if request.KeepSession != nil {
		request.KeepSession(s.opts.TTL) // The handle would be of no use to a new session.
	}
	owner := request.Caller
	if s.shared == nil {
		handle = newHandle(memoryDigits)
	} else {
		handle = newHandle(sharedDigits)
		if err := s.shared.write(owner, handle, body); err != nil {
			s.opts.Logger.Warn("other replicas cannot query this result", "error", err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	expiry := time.AfterFunc(s.opts.TTL, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(handle)
	})
	s.entries = append(s.entries, &entry{owner, handle, body, expiry})
	held := make([]holding, len(s.entries))
	for i, e := range s.entries {
		held[i] = holding{e.handle, callerOf(e.owner), len(e.body)}
	}
	for _, evicted := range overflow(held, s.opts.MaxBytes) {
		s.remove(evicted)
	}
	return handle
}

func (s *Store) remove(handle string) {
	if at := slices.IndexFunc(s.entries, func(e *entry) bool { return e.handle == handle }); at >= 0 {
		s.entries[at].expiry.Stop()
		s.entries = slices.Delete(s.entries, at, at+1)
	}
}

// Get returns the body that owner stored under handle. The error is the same whether the handle never
// existed or is someone else's.
func (s *Store) Get(owner, handle string) (jsontext.Value, error) {
	if s == nil {
		return nil, errors.New("only a running server keeps results; make the call again with select")
	}
	handle = strings.TrimSpace(handle)
	if body := s.held(owner, handle); body != nil {
		return body, nil
	}
	elsewhere := ", on the server process that made the call"
	if s.shared != nil {
		if body := s.shared.read(owner, handle); body != nil {
			return body, nil
		}
		elsewhere = ", on the replicas that share a cache folder"
	}
	return nil, fmt.Errorf("unknown or expired handle %.40q: a result is kept for up to %s (%s) while all take under %d MB (%s), "+
		"for its own caller (a new session may count as another)%s. If the call only read, make it again with select", handle, s.opts.TTL, s.opts.Spelling.Of("result-ttl"), s.opts.MaxBytes>>20, s.opts.Spelling.Of("max-stored-mb"), elsewhere)
}

func (s *Store) held(owner, handle string) jsontext.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if subtle.ConstantTimeCompare([]byte(e.handle), []byte(handle)) == 1 && e.owner == owner {
			return e.body
		}
	}
	return nil
}
