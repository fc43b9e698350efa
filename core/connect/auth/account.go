package auth

import (
	"context"
	"os"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

// Account holds the user's credentials and sign-in settings for one agent.
type Account struct {
	accounts *Accounts
	id       string

	// saveMu orders the changes to what is stored.
	saveMu sync.Mutex
	// loadMu keeps the stored profile and the one in memory in step.
	// It is never held while the keychain may be prompting the user.
	loadMu sync.Mutex

	// sessionMu guards the id of the AgentCore session, which is empty until it is needed.
	sessionMu sync.Mutex
	sessionID string

	// mu is only ever held briefly, so the UI thread may take it.
	mu sync.Mutex
	// profile is replaced, never changed.
	profile *Profile
	// temporary is set while the profile is for this process only, as one from flags is.
	temporary bool
}

// Profile returns the profile as it was last read. The caller must not change it.
func (a *Account) Profile() *Profile {
	a.mu.Lock()
	defer a.mu.Unlock()

	return a.profile
}

func (a *Account) setProfile(profile *Profile, temporary bool) {
	a.mu.Lock()
	a.profile = profile
	a.temporary = temporary
	a.mu.Unlock()

	a.accounts.Events.Publish(AccountChanged{})
}

// readProfile returns the stored profile. It is empty if there is none, and with an error.
func (a *Account) readProfile() (Profile, error) {
	empty := Profile{AccountID: a.id}
	if a.accounts.Profiles == nil || a.id == "" {
		return empty, nil
	}

	profile, _, err := kv.Load[Profile](a.accounts.Profiles, a.id)
	if err != nil {
		return empty, fault.New(fault.SignInNeeded, "The sign-in settings cannot be read: %v", err).
			WithHint("Sign in again, or sign out.")
	}

	profile.AccountID = a.id
	return profile, nil
}

// Load returns the current profile, which another process may have changed. It does not open the keychain.
func (a *Account) Load() (*Profile, error) {
	a.loadMu.Lock()
	defer a.loadMu.Unlock()

	a.mu.Lock()
	current := a.profile
	temporary := a.temporary
	a.mu.Unlock()

	if temporary || a.accounts.Profiles == nil {
		return current, nil
	}

	stored, err := a.readProfile()
	if err != nil {
		return current, err
	}
	if stored.Revision == current.Revision {
		return current, nil
	}

	for i := range stored.Credentials {
		c := &stored.Credentials[i]
		if known := current.findByEntry(c.Entry); known != nil {
			c.cache = known.cache // The secrets may be in memory only.
		} else {
			c.cache = newEmptyCache()
		}
	}

	a.setProfile(&stored, false)
	return &stored, nil
}

// KeychainError returns the error that left some of the account's secrets in memory only, or nil.
func (a *Account) KeychainError() error {
	for _, c := range a.Profile().Credentials {
		if err := c.cache.saveError(); err != nil {
			return err
		}
	}

	return nil
}

// HasMissingSecret reports whether a secret has turned out not to be in the keychain.
func (a *Account) HasMissingSecret() bool {
	for _, c := range a.Profile().Credentials {
		if c.cache.missing.Load() {
			return true
		}
	}

	return false
}

// Secrets returns the secrets that are in memory, any of which the agent may echo.
func (a *Account) Secrets() []string {
	var values []string
	for _, c := range a.Profile().Credentials {
		secrets, _ := c.cache.get()

		switch {
		case c.AWS != nil:
			values = append(values, c.awsSecrets()...)
		case c.Variable != "":
			values = append(values, c.cleanValue(os.Getenv(c.Variable)))
		case c.Extra && c.Slot.In == card.InHeader:
			values = append(values, c.secretParts(secrets.Secret)...)
		default:
			values = append(values, secrets.values()...)
		}
	}

	return values
}

// GuessedSecrets returns those of Secrets that only look secret. A custom header may just as well name a tenant.
func (a *Account) GuessedSecrets() []string {
	var values []string
	for _, c := range a.Profile().Credentials {
		if c.Extra && !secret.IsCredential(c.Slot.Name) {
			secrets, _ := c.cache.get()
			values = append(values, c.secretParts(secrets.Secret)...)
		}
	}

	return values
}

// ReuseSecret returns a credential with new settings and the old one's secret, which for OAuth is the client's.
// It has no token, so it signs in afresh.
func (a *Account) ReuseSecret(settings, old Credential) Credential {
	unlock := a.lockToken(context.Background(), old)
	defer unlock()

	secrets, _ := a.loadSecrets(old) // If the secret is gone, the provider will say that it is missing.
	if !old.KeyAsUser {
		return settings.WithSecret(secrets.Secret)
	}

	// The old secret is a user name, not a password.
	if settings.User == "" {
		settings.User = secrets.Secret
	}

	return settings.WithSecret("")
}

// CheckSecret returns an error if a credential cannot be used without signing in again. It may open the keychain.
func (a *Account) CheckSecret(c Credential) error {
	unlock := a.lockToken(context.Background(), c)
	defer unlock()

	_, err := a.loadSecrets(c)
	return err
}
