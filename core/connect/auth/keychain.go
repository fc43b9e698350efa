package auth

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"
)

const service = "a2adesk"

// pieceSize fits Windows and macOS, whose entries are shorter than a pair of tokens can be.
const pieceSize = 2000

// more ends each piece but the last. It is not a character of base64.
const more = "&"

var errNotKept = keyring.ErrNotFound

// keychain has one caller at a time use it, so that one that is locked asks the user once.
var keychain sync.Mutex

// Unkeepable says why the keychain cannot take the profile's secrets, or is nil. It may ask the user to unlock it.
func (p *Profile) Unkeepable() error {
	if slices.ContainsFunc(p.Credentials, Credential.needsEntry) {
		return KeychainFault()
	}
	return nil
}

// KeychainFault says why there is no keychain to use, or is nil.
func KeychainFault() error {
	keychain.Lock()
	defer keychain.Unlock()

	if _, err := keyring.Get(service, "probe"); !errors.Is(err, errNotKept) {
		return err
	}
	return nil
}

func (c Credential) needsEntry() bool { return c.Entry == "" && c.Variable+c.Command == "" }

func pieceName(home, entry string, piece int) string { return fmt.Sprint(home, " ", entry, "/", piece) }

func save(home, entry string, secrets kept) error {
	keychain.Lock()
	defer keychain.Unlock()

	data, err := json.Marshal(secrets)
	for piece, rest := 0, base64.StdEncoding.EncodeToString(data); err == nil; piece++ {
		if len(rest) <= pieceSize {
			return cmp.Or(keyring.Set(service, pieceName(home, entry, piece), rest), erasePieces(home, entry, piece+1))
		}
		err = keyring.Set(service, pieceName(home, entry, piece), rest[:pieceSize]+more)
		rest = rest[pieceSize:]
	}

	return err
}

func load(home, entry string) (secrets kept, err error) {
	keychain.Lock()
	defer keychain.Unlock()

	whole := ""
	for piece, continues := 0, true; continues; piece++ {
		text, err := keyring.Get(service, pieceName(home, entry, piece))
		if err != nil {
			return secrets, err
		}
		text, continues = strings.CutSuffix(text, more)
		whole += text
	}

	data, err := base64.StdEncoding.DecodeString(whole)
	if err != nil || json.Unmarshal(data, &secrets) != nil {
		return secrets, errNotKept
	}

	return secrets, nil
}

func erase(home, entry string) error {
	keychain.Lock()
	defer keychain.Unlock()
	return erasePieces(home, entry, 0)
}

// erasePieces removes an entry's pieces from one on.
func erasePieces(home, entry string, from int) error {
	for piece := from; ; piece++ {
		if err := keyring.Delete(service, pieceName(home, entry, piece)); errors.Is(err, errNotKept) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
