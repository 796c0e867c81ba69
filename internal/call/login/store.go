package login

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/sharedfile"
)

// formatVersion changes when an earlier release could no longer read a login's file. The files in testdata pin each version.
const formatVersion = 1

// A stored is the content of a login's file: the record itself, or the record sealed with a key in the keychain.
//
// The keychain holds only that key, since some take no more than 2.5 KB and two tokens are often longer. A file
// also tells a running server, at the cost of one stat, that the login has changed.
type stored struct {
	Version int     `json:"version"`
	Login   *Record `json:"login,omitempty"`
	// Account names the key in the keychain.
	Account string `json:"keychainAccount,omitempty"`
	Sealed  []byte `json:"sealed,omitempty"`
}

// A Store is the file of one API's login.
type Store struct {
	name, file string
	keychain   keychain
}

// NewStore returns the store of a saved API.
func NewStore(name string) (*Store, error) {
	shelf, err := config.ShelfFile()
	// With the extension .json, the data tools and a spec's references could read it.
	return &Store{name: name, file: filepath.Join(filepath.Dir(shelf), "logins", name+".login")}, err
}

// File returns the path of the store's file, which exists while the user is signed in.
func (s *Store) File() string { return s.file }

// Exists reports whether the user is signed in, without opening the keychain.
func (s *Store) Exists() bool {
	_, err := os.Stat(s.file)
	return err == nil
}

// read returns the zero value if there is no file.
func (s *Store) read() (stored, error) {
	var content stored
	data, err := os.ReadFile(s.file)
	if errors.Is(err, fs.ErrNotExist) {
		return content, nil
	}
	if err != nil {
		return content, err
	}
	// The decoder's error may quote a secret.
	err = json.Unmarshal(data, &content)
	switch {
	case content.Version > formatVersion:
		return stored{}, fmt.Errorf("%s is of version %d, for a newer apishelf; upgrade to use it", s.file, content.Version)
	case err != nil || content.Login == nil && content.Account == "":
		return stored{}, s.damaged()
	}
	return content, nil
}

func (s *Store) damaged() error {
	return fmt.Errorf("%s is damaged; run 'apishelf login %s'", s.file, s.name)
}

// Load returns the record, or nil if the user is signed out.
func (s *Store) Load() (*Record, error) {
	content, err := s.read()
	if err != nil {
		return nil, err
	}
	return s.open(content)
}

func (s *Store) open(content stored) (*Record, error) {
	record := content.Login
	if content.Account != "" {
		plain, err := s.keychain.open(content.Account, content.Sealed)
		if err != nil {
			return nil, fmt.Errorf("the login of %s cannot be read from the system keychain: %w; unlock that, "+
				"or run 'apishelf login %[1]s --no-keychain'", s.name, err)
		}
		if json.Unmarshal(plain, &record) != nil {
			return nil, s.damaged()
		}
	}
	if record != nil && record.Grant != nil && len(record.Keys) == 0 {
		return nil, s.damaged()
	}
	return record, nil
}

// Save replaces the login. If it was to use the keychain and could not, noKeychain says why.
func (s *Store) Save(ctx context.Context, record *Record, useKeychain bool) (noKeychain, err error) {
	unlock, err := sharedfile.Lock(ctx, s.file)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Many people keep their config folder in git.
	if err := os.WriteFile(filepath.Join(filepath.Dir(s.file), ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return nil, err
	}
	earlier, _ := s.read() // A damaged one is replaced too.
	account := ""
	if useKeychain {
		account, noKeychain = s.keychain.create(s.name)
	}
	if err := s.write(record, account); err != nil {
		s.keychain.remove(account)
		return nil, err
	}
	s.keychain.remove(earlier.Account)
	return noKeychain, nil
}

// Update changes the login under the lock, and returns it as it then is. Change gets the latest record, or nil if the
// user is signed out, and reports whether it has changed that.
func (s *Store) Update(ctx context.Context, change func(*Record) (bool, error)) (*Record, error) {
	unlock, err := sharedfile.Lock(ctx, s.file)
	if err != nil {
		return nil, err
	}
	defer unlock()
	content, err := s.read()
	if err != nil {
		return nil, err
	}
	record, err := s.open(content)
	if err != nil {
		return nil, err
	}
	changed, err := change(record)
	if err != nil || !changed {
		return record, err
	}
	return record, s.write(record, content.Account)
}

func (s *Store) write(record *Record, account string) error {
	content := stored{Version: formatVersion, Login: record}
	if account != "" {
		plain, err := json.Marshal(record)
		if err != nil {
			return err
		}
		sealed, err := s.keychain.seal(account, plain)
		if err != nil {
			return err
		}
		content = stored{Version: formatVersion, Account: account, Sealed: sealed}
	}
	data, err := json.Marshal(content, jsontext.WithIndent("  "), json.Deterministic(true))
	if err != nil {
		return err
	}
	return sharedfile.Replace(s.file, append(data, '\n'))
}

// Delete signs the user out, and reports whether they were signed in.
func (s *Store) Delete(ctx context.Context) (bool, error) {
	if !s.Exists() {
		return false, nil
	}
	unlock, err := sharedfile.Lock(ctx, s.file)
	if err != nil {
		return false, err
	}
	defer unlock()
	earlier, _ := s.read() // A damaged one is deleted too.
	if err := os.Remove(s.file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	s.keychain.remove(earlier.Account)
	return true, nil
}
