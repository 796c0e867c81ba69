package login

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// retryAfter is how long a store that could not be read is left alone, so that a locked keychain does not prompt for each call.
const retryAfter = 10 * time.Second

// Options say where a [Login] gets its credentials.
type Options struct {
	// Name is the API's, for advice.
	Name string
	// Store is nil where only the command counts.
	Store *Store
	// Command, if set, prints the token. It runs in CommandDir, or with "" in the working directory.
	Command, CommandDir string
	// CommandOrigin, if set, is the only origin that gets the command's token while no record names any.
	CommandOrigin string
	Issuer        auth.Issuer
	Secrets       *auth.Secrets
}

// A Login gives one API's calls, and the requests for its spec, their credentials. It notices at the next request that
// another process has signed in or out. It is safe for concurrent use.
type Login struct {
	Options
	// fetching admits one renewal or run of the command at a time.
	fetching *semaphore.Weighted

	// printed is the last token, and printedBy the command that printed it. Only the holder of fetching may use
	// them, and the same goes for ended and endedErr.
	printed, printedBy string
	// ended is the ID and refresh token of a login that the provider has refused to renew, and endedErr what it said.
	ended    string
	endedErr error

	// specWantsPassword is set by the last 401 to a request for the spec.
	specWantsPassword atomic.Bool

	mu    sync.Mutex
	state state
	// masked has the secrets of the last few tokens, oldest first. An answer in flight may still hold an old one.
	masked [][]string
	// commandKey is the key of the command for calls of commandSpec.
	commandKey  *auth.Key
	commandSpec *spec.Spec
}

// A state is what was read from one version of the store's file.
type state struct {
	// version is nil if there was no file.
	version fs.FileInfo
	readAt  time.Time
	record  *Record
	keys    []*auth.Key
	command string
	err     error
}

// New returns a login that has read nothing yet.
func New(opts Options) *Login {
	return &Login{Options: opts, fetching: semaphore.NewWeighted(1), state: state{command: opts.Command}}
}

// current returns the login as it is stored now.
func (l *Login) current() state {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Store == nil {
		return l.state
	}
	s := &l.state
	version, _ := os.Stat(l.Store.file) // Load says what is wrong.
	isFirst := s.readAt.IsZero()
	if !isFirst && isSameVersion(version, s.version) && (s.err == nil || time.Since(s.readAt) < retryAfter) {
		return *s
	}
	s.version = version
	s.record, s.err = l.Store.Load()
	s.readAt = time.Now()
	s.keys = l.keysOf(s.record)
	l.mask(s.record.secrets())
	// Signing in and out also sets and removes the command, which is on the shelf.
	if !isFirst && len(s.keys) == 0 {
		saved, _ := config.SavedAPI(l.Name) // One that is gone has no command.
		s.command = saved.TokenCommand
	}
	return *s
}

func isSameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

func (l *Login) keysOf(record *Record) []*auth.Key {
	if record == nil {
		return nil
	}
	var keys []*auth.Key
	for i, key := range record.Keys {
		if i == 0 && record.Grant.isRenewable() {
			keys = append(keys, auth.NewRenewedKey(key.Place, func(ctx context.Context, refused string) (string, error) {
				return l.accessToken(ctx, record.ID, refused)
			}))
		} else {
			keys = append(keys, auth.NewKey(key.Place, key.Secret, l.Secrets))
		}
	}
	return keys
}

// mask learns secrets, and forgets those from three tokens ago. The caller must hold mu.
func (l *Login) mask(secrets []string) {
	const kept = 3
	if len(secrets) == 0 || len(l.masked) > 0 && slices.Equal(secrets, l.masked[len(l.masked)-1]) {
		return
	}
	l.Secrets.Add(secrets...)
	l.masked = append(l.masked, secrets)
	if len(l.masked) <= kept {
		return
	}
	oldest := l.masked[0]
	l.masked = l.masked[1:]
	for _, secret := range oldest {
		if !slices.Contains(slices.Concat(l.masked...), secret) {
			l.Secrets.Remove(secret)
		}
	}
}

// For implements [auth.Login]. The spec is nil for a request that is no call, such as that for the spec itself.
func (l *Login) For(origin httpclient.Origin, s *spec.Spec) auth.Saved {
	now := l.current()
	switch {
	case now.err != nil:
		// A call without the login might answer with less than the user can see, so it fails instead.
		failing := auth.NewRenewedKey(auth.PlaceOf(&spec.Scheme{}), func(context.Context, string) (string, error) { return "", now.err })
		return auth.Saved{Keys: []*auth.Key{failing}}
	case now.record != nil && !now.record.Allows(origin):
		return l.withheld(strings.Join(now.record.Origins, ", "), origin)
	case len(now.keys) > 0:
		advice := "the saved login was sent; if it has expired or does not allow this operation, run 'apishelf login %s' in a terminal, and call again"
		return auth.Saved{Keys: now.keys, Advice: fmt.Sprintf(advice, l.Name)}
	case now.command == "":
		return auth.Saved{Advice: fmt.Sprintf("not signed in; run 'apishelf login %s' in a terminal, and call again", l.Name)}
	case now.record == nil && l.CommandOrigin != "" && l.CommandOrigin != origin.String():
		return l.withheld(l.CommandOrigin, origin)
	default:
		advice := "the token that the token command printed was sent; check that it is valid and allows this operation"
		return auth.Saved{Keys: []*auth.Key{l.keyOfCommand(s)}, Advice: advice}
	}
}

// Describe says what calls to some base URLs are signed with, or returns "" if the user is signed out.
func (l *Login) Describe(baseURLs []string) (string, error) {
	now := l.current()
	if now.err != nil {
		return "", now.err
	}
	for _, base := range baseURLs {
		u, err := httpclient.ParseWeb(base)
		if err != nil {
			return "", err
		}
		if saved := l.For(httpclient.OriginOf(u), nil); saved.IsWithheld {
			return "", errors.New(saved.Advice)
		}
	}
	switch {
	case len(now.keys) > 0:
		return "saved " + now.record.kind(), nil
	case now.command != "":
		return "token command", nil
	}
	return "", nil
}

func (l *Login) withheld(own string, origin httpclient.Origin) auth.Saved {
	advice := "the saved login is for %s, so it was not sent to %s; to use that address, save it with 'apishelf add %s --server-url URL' and run 'apishelf login %[3]s'"
	return auth.Saved{IsWithheld: true, Advice: fmt.Sprintf(advice, own, origin, l.Name)}
}
