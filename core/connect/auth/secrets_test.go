package auth

import (
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"a2adesk/core/base/secret"
	"a2adesk/core/testkit/authtest"
)

// age leaves the stored token with half a minute to live.
func (p process) age() {
	c := p.Profile().Credentials[0]
	secrets, _ := c.cache.get()
	secrets.Token.Expiry = time.Now().Add(renewalMargin / 2)
	secrets.RenewAt = time.Now().Add(-renewalMargin / 2)
	c.cache.set(secrets, writeEntry(accountID, c.Entry, secrets))
}

func newest(provider *authtest.Provider) string {
	issued := provider.Issued()
	return "Bearer " + issued[len(issued)-2]
}

func TestATokenIsDueBeforeItEnds(t *testing.T) {
	for life, early := range map[time.Duration]time.Duration{time.Hour: time.Minute, 100 * time.Second: 50 * time.Second} {
		token := &oauth2.Token{Expiry: time.Now().Add(life)}
		if got := token.Expiry.Sub(secretSet{}.withToken(token).RenewAt); got > early || got < early/2 {
			t.Errorf("one of %s is due %s early", life, got)
		}
	}

	if !(secretSet{}).withToken(&oauth2.Token{AccessToken: "endless"}).hasFreshToken("") {
		t.Error("a token with no end is due")
	}
}

func TestManyCallsInManyProcessesCauseOneRefresh(t *testing.T) {
	first := newProcess(t)
	provider := authtest.StartProvider(t)
	provider.Padding = 3 * pieceSize
	first.signIn(byCode(provider))
	processes := []process{first, first.another(), first.another()}
	for round := 1; round <= 3; round++ {
		for _, p := range processes[:min(round*round, 3)] { // At first, the others have read nothing.
			p.age()
		}

		var calls sync.WaitGroup
		sent := make([]string, 50)
		for i := range sent {
			calls.Go(func() { sent[i] = processes[i%3].sends() })
		}

		calls.Wait()
		for _, got := range sent {
			if got != newest(provider) || provider.Refreshes() != round {
				t.Fatalf("after %d refreshes in %d rounds, a call has %.80q", provider.Refreshes(), round, got)
			}
		}
	}
}

func TestARefusedTokenGivesWayToTheOneThatAnotherProcessGot(t *testing.T) {
	p := newProcess(t)
	provider := authtest.StartProvider(t)
	p.signIn(byCode(provider))
	ours := p.signer()
	theirs := p.another().signer()
	if !theirs.Renew(t.Context()) || !ours.Renew(t.Context()) || authorization(ours) != newest(provider) || provider.Refreshes() != 1 {
		t.Errorf("it sends %s after %d refreshes", authorization(ours), provider.Refreshes())
	}
}

func TestADueTokenServesWhileTheProviderIsDown(t *testing.T) {
	p := newProcess(t)
	provider := authtest.StartProvider(t)
	p.signIn(byCode(provider))
	p.age()
	provider.Close()
	signer := p.signer()
	if got := authorization(signer); got != newest(provider) {
		t.Errorf("got %s", got)
	}
	if signer.Renew(t.Context()) || !signer.Withheld.Transient() {
		t.Errorf("once it is refused: %+v", signer.Withheld)
	}
}

func TestARefusedRefreshQuotesNoSecret(t *testing.T) {
	p := newProcess(t)
	provider := authtest.StartProvider(t)
	p.signIn(byCode(provider))
	newProcess(t).signIn(byCode(provider)) // Which revokes the first.
	signer := p.signer()
	signer.Renew(t.Context())

	want := "could not be renewed. The provider refused: invalid_grant: " +
		secret.Masked + " " + secret.Masked + " is no good"
	if got := authorization(signer); !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestARefreshDoesNotUndoASignOutElsewhere(t *testing.T) {
	p := newProcess(t)
	provider := authtest.StartProvider(t)
	p.signIn(byCode(provider))
	signer := p.signer()
	entry := p.Profile().Credentials[0].Entry
	if err := p.another().SignOut(); err != nil {
		t.Fatal(err)
	}
	if signer.Renew(t.Context()) || pieces(entry) != 0 || p.sends() != "" {
		t.Errorf("it sends %q, and the keychain has %d pieces", p.sends(), pieces(entry))
	}
}
