package auth

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"

	"a2adesk/core/base/fault"
)

// loadSecrets returns a credential's secrets, from the keychain if they are not in memory.
func (a *Account) loadSecrets(c Credential) (secretSet, error) {
	secrets, loaded := c.cache.get()
	if loaded || c.Entry == "" {
		return secrets, nil
	}

	secrets, err := readEntry(a.id, c.Entry)
	if err != nil {
		return secrets, c.markMissing(err)
	}

	c.cache.set(secrets, nil)
	return secrets, nil
}

// markMissing notes that the credential's secrets cannot be read, and returns the fault that says so.
func (c Credential) markMissing(cause error) error {
	c.cache.missing.Store(true)

	if errors.Is(cause, keyring.ErrNotFound) {
		return fault.New(fault.SignInNeeded, "The %s is not in the keychain", c.Title()).WithHint("Sign in again.")
	}

	return fault.New(fault.SignInNeeded, "The %s is not at hand, as there is no keychain or it is locked", c.Title()).
		WithHint("Sign in again.").
		WithDetails(cause.Error())
}

// lockToken keeps other processes away from a stored OAuth token. If two redeem one refresh token, the provider
// may revoke it. If one reads the token's pieces while another writes them, it gets a mixture.
func (a *Account) lockToken(ctx context.Context, c Credential) (unlock func()) {
	locker, canLock := a.accounts.Profiles.(Locker)
	if !canLock || c.OAuth == nil || c.Entry == "" {
		return func() {}
	}

	unlock, err := locker.Lock(ctx, a.id)
	if err != nil {
		return func() {} // A folder that cannot be locked is still usable.
	}

	return unlock
}

// currentValue returns the value to send for a credential.
// It renews a token that is due, or that is the one which the agent has just rejected.
func (a *Account) currentValue(ctx context.Context, profile *Profile, c Credential, rejected string) (string, error) {
	if c.Variable != "" {
		return c.readVariable()
	}
	if c.AWS != nil && c.Command == "" {
		return awsKeysInEnvironment().encode(), CheckAWSVariables()
	}

	select {
	case c.cache.fetching <- struct{}{}:
		defer func() { <-c.cache.fetching }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}

	secrets, loaded := c.cache.get()
	if loaded && secrets.hasFreshToken(rejected) {
		return secrets.Token.AccessToken, nil
	}

	unlock := a.lockToken(ctx, c)
	defer unlock()

	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}

	secrets, err := a.loadSecrets(c)
	if err != nil || c.isLiteral() {
		return secrets.Secret, err
	}

	isInKeychain := c.Entry != "" && c.cache.saveError() == nil
	if isInKeychain && !secrets.hasFreshToken(rejected) {
		// Another process may have renewed it, and a provider that rotates would then refuse our refresh token.
		stored, err := readEntry(a.id, c.Entry)
		if errors.Is(err, keyring.ErrNotFound) {
			// Another process has signed out. A new token would be left behind in the keychain.
			return "", c.markMissing(err)
		}
		if err == nil {
			secrets = stored
			c.cache.set(secrets, nil)
		}
	}

	if secrets.hasFreshToken(rejected) {
		return secrets.Token.AccessToken, nil
	}

	return a.renewToken(ctx, profile, c, secrets, rejected)
}

func (c Credential) readVariable() (string, error) {
	value := c.cleanValue(os.Getenv(c.Variable))
	if value == "" {
		return "", fault.New(fault.SignInNeeded, "The environment variable %s is not set", c.Variable).
			WithHint("Set it before A2A Desk starts.")
	}

	return value, nil
}

// renewToken gets and saves a new token. If that fails, it falls back on the old one while that is valid.
func (a *Account) renewToken(
	ctx context.Context, profile *Profile, c Credential, secrets secretSet, rejected string,
) (string, error) {
	token, err := a.fetchToken(ctx, profile, c, secrets)
	if err != nil {
		old := secrets.Token
		if old != nil && old.AccessToken != rejected && time.Now().Before(old.Expiry) {
			return old.AccessToken, nil
		}
		return "", err
	}

	secrets = secrets.withToken(token)

	var saveErr error
	if c.Entry != "" {
		saveErr = writeEntry(a.id, c.Entry, secrets)
	}

	c.cache.set(secrets, saveErr)
	return token.AccessToken, nil
}

func (a *Account) fetchToken(
	ctx context.Context, profile *Profile, c Credential, secrets secretSet,
) (*oauth2.Token, error) {
	if c.OAuth == nil {
		return c.runCommand(ctx)
	}

	// A refresh that is cut off halfway could lose the only valid refresh token.
	ctx = context.WithoutCancel(ctx)
	return a.newProvider(profile, c.OAuth, secrets).renew(ctx)
}
