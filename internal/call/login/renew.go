package login

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/apishelf/apishelf/internal/call/auth"
)

// minRefreshTimeout is the least time that a provider gets to answer a refresh token. To give up sooner, for a short
// --timeout-ms, would lose the new one.
const minRefreshTimeout = 20 * time.Second

// accessToken returns the token of the login with an ID. It renews one that is due or was refused.
func (l *Login) accessToken(ctx context.Context, id, refused string) (string, error) {
	// The user may have signed in anew since the call began, and for another origin.
	errChanged := errors.New("the login has changed; call again")
	isUsable := func(record *Record) bool {
		return record.Keys[0].Secret != refused && (record.Grant.RenewAt.IsZero() || time.Now().Before(record.Grant.RenewAt))
	}
	record := l.current().record
	if record != nil && record.ID == id && isUsable(record) {
		return record.Keys[0].Secret, nil
	}
	if err := l.fetching.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer l.fetching.Release(1)
	record, err := l.Store.Update(ctx, func(latest *Record) (bool, error) {
		if latest == nil || latest.ID != id {
			return false, errChanged
		}
		if isUsable(latest) {
			return false, nil // Another process has renewed it.
		}
		return true, l.renew(ctx, latest)
	})
	if err != nil {
		return "", err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mask(record.secrets())
	return record.Keys[0].Secret, nil
}

// renew puts a new token in a record. The caller must hold fetching.
func (l *Login) renew(ctx context.Context, record *Record) error {
	// To send a refused password again could lock the account.
	attempt := record.ID + record.Grant.RefreshToken
	if attempt == l.ended {
		return l.endedErr
	}
	issuer := l.Issuer
	if record.Grant.RefreshToken != "" {
		issuer.Timeout = max(issuer.Timeout, minRefreshTimeout)
	}
	// The provider may have spent the refresh token by now, so even a cancelled call waits for the new one.
	issued, err := record.Grant.Fetch(context.WithoutCancel(ctx), issuer)
	refusal, isRefused := errors.AsType[*auth.RefusedError](err)
	switch {
	case isRefused && (refusal.Code == "invalid_grant" || record.Grant.Password != ""):
		l.ended = attempt
		l.endedErr = fmt.Errorf("the login has ended: %w; run 'apishelf login %s' in a terminal, and call again", err, l.Name)
		return l.endedErr
	case isRefused: // It may be a gateway's, and pass.
		return fmt.Errorf("renew the login: %w; if that lasts, run 'apishelf login %s' in a terminal", err, l.Name)
	case err != nil:
		return fmt.Errorf("renew the login: %w", err)
	}
	record.SetToken(issued)
	return nil
}
