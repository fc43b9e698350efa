package auth

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/zalando/go-keyring"
	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/testkit/authtest"
)

func pieces(entry string) (count int) {
	keychainMu.Lock()
	defer keychainMu.Unlock()

	for piece := range 20 {
		if _, err := keyring.Get(keychainService, pieceName(accountID, entry, piece)); err == nil {
			count++
		}
	}
	return count
}

func withoutKeychain(t *testing.T) {
	keyring.MockInitWithError(errors.New("no bus"))
	t.Cleanup(keyring.MockInit)
}

func TestASecretOfAnyLengthReplacesOneOfAnyOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.OneOf(rapid.IntRange(0, 5*pieceSize), rapid.IntRange(1480, 1495)).Draw(t, "length")
		want := secretSet{Secret: strings.Repeat("k", length)}
		err := writeEntry(accountID, "e", want)
		got, loadErr := readEntry(accountID, "e")
		wantPieces := (length+len(`{"secret":""}`)-1)/(pieceSize/4*3) + 1
		if err != nil || loadErr != nil || got.Secret != want.Secret || pieces("e") != wantPieces {
			t.Fatalf("got %d characters in %d pieces: %v, %v", len(got.Secret), pieces("e"), err, loadErr)
		}
	})
}

func TestTheFirstCallsOfAProcessAllHaveTheCredentials(t *testing.T) {
	p := newProcess(t)
	p.signIn(bearer("kept"))
	for range 20 {
		var calls sync.WaitGroup
		fresh := p.another()
		for range 8 {
			calls.Go(func() {
				if got := fresh.sends(); got != "Bearer kept" {
					t.Errorf("a call has %q", got)
				}
			})
		}

		calls.Wait()
	}
}

func TestNothingOfAnOldSecretStays(t *testing.T) {
	signOut := func(p process) error { return p.SignOut() }
	replace := func(p process) error { return p.try(bearer("new")) }
	cutShort := func(p process, _ string) error {
		return os.WriteFile(p.file(), []byte(strings.TrimRight(authtest.ReadFile(t, p.file()), "}]")), 0o600)
	}
	intact := func(process, string) error { return nil }
	garbled := func(_ process, entry string) error {
		return keyring.Set(keychainService, pieceName(accountID, entry, 1), "?")
	}
	for _, c := range []struct {
		damage        func(p process, entry string) error
		before, after string
		act           func(process) error
	}{
		{intact, "Bearer tttt", "", signOut},
		{intact, "Bearer tttt", "Bearer new", replace},
		{cutShort, "The sign-in settings cannot be read", "", signOut},
		{cutShort, "The sign-in settings cannot be read", "Bearer new", replace},
		{garbled, "The Bearer token is not in the keychain", "", signOut},
	} {
		p := newProcess(t)
		p.signIn(bearer(strings.Repeat("t", 3*pieceSize)))
		entry := p.Profile().Credentials[0].Entry
		if strings.Contains(authtest.ReadFile(t, p.file()), "tttt") {
			t.Error("the settings hold the secret")
		}
		if err := c.damage(p, entry); err != nil || !strings.HasPrefix(p.another().sends(), c.before) {
			t.Errorf("it sends %.80q, want %q: %v", p.another().sends(), c.before, err)
		}
		if err := c.act(p.another()); err != nil || pieces(entry) != 0 || p.sends() != c.after {
			t.Errorf("%s: it sends %.80q, and %d pieces are left: %v", c.before, p.sends(), pieces(entry), err)
		}
	}
}

func TestWithNoKeychainASecretLastsAsLongAsTheProcess(t *testing.T) {
	withoutKeychain(t)
	p := newProcess(t)
	p.signIn(bearer("in-memory"))
	if p.KeychainError() == nil || p.sends() != "Bearer in-memory" {
		t.Errorf("it sends %q, and says %v", p.sends(), p.KeychainError())
	}

	other := p.another()
	if got := other.sends(); !strings.Contains(got, "there is no keychain") || !other.HasMissingSecret() {
		t.Errorf("another process has %q", got)
	}

	edited := other.Profile().Clone()
	edited.Allow("https://other.test")
	if err := other.SignIn(t.Context(), edited, nil); err != nil || p.sends() != "Bearer in-memory" {
		t.Errorf("after a change elsewhere it sends %q: %v", p.sends(), err)
	}
	if err := p.SignOut(); err != nil || p.file() != "" {
		t.Errorf("signing out left %q: %v", p.file(), err)
	}
}

func TestSigningOutSaysIfTheKeychainStillHasTheSecret(t *testing.T) {
	p := newProcess(t)
	p.signIn(bearer("kept"))
	withoutKeychain(t)
	wantFault(t, p.SignOut(), fault.Storage, "still in the keychain")
}
