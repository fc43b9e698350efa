package auth

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"
)

const (
	keychainService = "a2adesk"
	// pieceSize fits Windows and macOS, whose keychain items are shorter than a pair of tokens can be.
	pieceSize = 2000
	// continuationMark ends each piece but the last. It is not a character of base64.
	continuationMark = "&"
)

// keychainMu lets one caller use the keychain at a time, so that a locked keychain prompts the user once.
var keychainMu sync.Mutex

// CheckSavable returns an error if the profile has secrets to save, and the keychain cannot take them.
// It may ask the user to unlock the keychain.
func (p *Profile) CheckSavable() error {
	if !slices.ContainsFunc(p.Credentials, Credential.needsEntry) {
		return nil
	}

	return CheckKeychain()
}

// CheckKeychain returns an error if there is no keychain to use.
func CheckKeychain() error {
	keychainMu.Lock()
	defer keychainMu.Unlock()

	_, err := keyring.Get(keychainService, "probe")
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}

	return err
}

func pieceName(accountID, entry string, piece int) string {
	return fmt.Sprintf("%s %s/%d", accountID, entry, piece)
}

// writeEntry saves secrets in as many pieces as they need, and deletes any pieces left from longer ones.
func writeEntry(accountID, entry string, secrets secretSet) error {
	keychainMu.Lock()
	defer keychainMu.Unlock()

	data, err := json.Marshal(secrets)
	if err != nil {
		return err
	}

	rest := base64.StdEncoding.EncodeToString(data)
	piece := 0
	for len(rest) > pieceSize {
		err := keyring.Set(keychainService, pieceName(accountID, entry, piece), rest[:pieceSize]+continuationMark)
		if err != nil {
			return err
		}

		rest = rest[pieceSize:]
		piece++
	}

	setErr := keyring.Set(keychainService, pieceName(accountID, entry, piece), rest)
	deleteErr := deletePieces(accountID, entry, piece+1)
	if setErr != nil {
		return setErr
	}

	return deleteErr
}

// readEntry returns keyring.ErrNotFound for an entry that is missing, and for one that is garbled.
func readEntry(accountID, entry string) (secrets secretSet, err error) {
	keychainMu.Lock()
	defer keychainMu.Unlock()

	var encoded strings.Builder
	for piece := 0; ; piece++ {
		text, err := keyring.Get(keychainService, pieceName(accountID, entry, piece))
		if err != nil {
			return secrets, err
		}

		text, continues := strings.CutSuffix(text, continuationMark)
		encoded.WriteString(text)
		if !continues {
			break
		}
	}

	data, err := base64.StdEncoding.DecodeString(encoded.String())
	if err != nil {
		return secrets, keyring.ErrNotFound
	}
	if err := json.Unmarshal(data, &secrets); err != nil {
		return secrets, keyring.ErrNotFound
	}

	return secrets, nil
}

func deleteEntry(accountID, entry string) error {
	keychainMu.Lock()
	defer keychainMu.Unlock()

	return deletePieces(accountID, entry, 0)
}

// deletePieces deletes an entry's pieces, starting at the index from.
func deletePieces(accountID, entry string, from int) error {
	for piece := from; ; piece++ {
		err := keyring.Delete(keychainService, pieceName(accountID, entry, piece))
		if errors.Is(err, keyring.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// SaveSecret keeps a secret in the keychain, under its owner and its name.
func SaveSecret(owner, name, value string) error {
	return writeEntry(owner, name, secretSet{Secret: value})
}

// ReadSecret returns what SaveSecret kept.
func ReadSecret(owner, name string) (string, error) {
	secrets, err := readEntry(owner, name)
	return secrets.Secret, err
}

// DeleteSecret removes what SaveSecret kept, if anything.
func DeleteSecret(owner, name string) error { return deleteEntry(owner, name) }
