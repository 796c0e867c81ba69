package login

import (
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/apishelf/apishelf/internal/fetch/seal"
)

const (
	keychainService = "apishelf"
	// keychainTimeout lets the user answer a prompt to unlock the keychain, and ends before most clients give up on a call.
	keychainTimeout = 45 * time.Second
)

// A keychain seals records with keys that the system keychain holds. It reads each key once.
type keychain struct {
	mu   sync.Mutex
	keys map[string]string
}

// create adds a key, and returns its account.
func (k *keychain) create(name string) (string, error) {
	// Without this, the library would start a bus of its own, which no later process finds.
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" && os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return "", errors.New("there is no desktop session")
	}
	account := name + " " + rand.Text()[:8]
	_, err := withTimeout(func() (string, error) { return "", keyring.Set(keychainService, account, rand.Text()+rand.Text()) })
	if err == nil {
		_, err = k.cipher(account) // A key that cannot be read back would lose the login.
	}
	if err != nil {
		return "", err
	}
	return account, nil
}

// remove deletes a key, if it can. One that stays behind opens nothing.
func (k *keychain) remove(account string) {
	if account != "" {
		_, _ = withTimeout(func() (string, error) { return "", keyring.Delete(keychainService, account) })
	}
}

func (k *keychain) seal(account string, plain []byte) ([]byte, error) {
	aead, err := k.cipher(account)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, plain, nil), nil
}

func (k *keychain) open(account string, sealed []byte) ([]byte, error) {
	aead, err := k.cipher(account)
	if err != nil {
		return nil, err
	}
	return aead.Open(nil, nil, sealed, nil)
}

func (k *keychain) cipher(account string) (cipher.AEAD, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.keys[account] == "" {
		key, err := withTimeout(func() (string, error) { return keyring.Get(keychainService, account) })
		if err != nil {
			return nil, err
		}
		k.keys = map[string]string{account: key}
	}
	return seal.Cipher(k.keys[account]), nil
}

// withTimeout bounds a call to the keychain, which takes no context and may wait for a prompt that nobody sees.
func withTimeout(call func() (string, error)) (string, error) {
	var value string
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-time.After(keychainTimeout):
		return "", errors.New("it did not answer")
	}
}
