package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
)

const entryNameLength = 10

// Prompt is what the user must do in a browser.
type Prompt struct {
	URL string
	// Code is to be typed there, if it is not empty.
	Code string
}

// SignIn runs a profile's flows, and saves it. If there is no keychain, its secrets stay in memory only.
// If it fails, the account is unchanged.
func (a *Account) SignIn(ctx context.Context, profile Profile, prompt func(Prompt)) error {
	if err := a.RunFlows(ctx, &profile, prompt); err != nil {
		return err
	}

	return a.Save(profile)
}

// SignOut deletes the account's credentials, settings and session.
func (a *Account) SignOut() error {
	if err := a.endSession(); err != nil {
		return fault.New(fault.Storage, "The session could not be deleted: %v", err)
	}

	return a.Save(Profile{AccountID: a.id})
}

// UseTemporarily uses a profile until the process ends, and saves nothing of it.
func (a *Account) UseTemporarily(ctx context.Context, profile Profile) error {
	if err := a.prepare(ctx, &profile, nil); err != nil {
		return err
	}

	a.loadMu.Lock()
	defer a.loadMu.Unlock()

	a.setProfile(&profile, true)
	return nil
}

// RunFlows is the first half of SignIn: it runs the flows and the commands, and saves nothing.
func (a *Account) RunFlows(ctx context.Context, profile *Profile, prompt func(Prompt)) error {
	a.accounts.Close() // A certificate's file may have been replaced.

	if err := a.prepare(ctx, profile, prompt); err != nil {
		return err
	}

	for i, c := range profile.Credentials {
		if c.Command == "" {
			continue // A variable need not be set, since it may be meant for another process.
		}

		token, err := a.currentValue(ctx, profile, c, "")
		if err != nil {
			return err
		}

		if c.AWS != nil && strings.Contains(c.Command, decodeAWSKeys(token).secret) {
			return fault.New(fault.Usage, "The command holds the secret access key, and would be stored as plain text").
				WithHint("Give a command that fetches the keys, or set the AWS variables.")
		}

		// A command that contains its token is a secret itself, so only the token is kept.
		if strings.Contains(c.Command, token) {
			c.Command = ""
			profile.Credentials[i] = c.WithSecret(token)
		}
	}

	return nil
}

// prepare validates a profile, and gets the first token of each new OAuth credential.
// If prompt is nil, only flows that need no person can be used.
func (a *Account) prepare(ctx context.Context, profile *Profile, prompt func(Prompt)) error {
	profile.AccountID = a.id

	if _, err := a.accounts.clientFor(profile.TLS); err != nil {
		return err
	}
	if _, err := profile.ReadCardKeys(); err != nil {
		return err
	}

	previous, _ := a.readProfile() // A damaged profile is about to be replaced.
	for i := range profile.Credentials {
		c := &profile.Credentials[i]
		if c.cache == nil {
			c.cache = a.cacheFor(*c)
		}

		if err := c.validate(); err != nil {
			return err
		}
		if c.Entry != "" {
			continue
		}

		secrets, _ := c.cache.get()
		switch {
		case c.isLiteral():
			if err := c.validateValue(secrets.Secret); err != nil {
				return err
			}
		case c.OAuth != nil && secrets.Token == nil:
			token, err := a.newProvider(profile, c.OAuth, secrets).signIn(ctx, &previous, prompt)
			if err != nil {
				return err
			}

			c.cache.set(secrets.withToken(token), nil)
		}
	}

	return nil
}

// cacheFor returns the cache for a new credential. A command that the temporary profile has already keeps its
// token, because flags are applied twice: before and after the card is read.
func (a *Account) cacheFor(c Credential) *secretCache {
	a.mu.Lock()
	defer a.mu.Unlock()

	if a.temporary && c.Command != "" {
		for _, known := range a.profile.Credentials {
			if known.Command == c.Command && (known.AWS == nil) == (c.AWS == nil) {
				return known.cache
			}
		}
	}

	return newLoadedCache(secretSet{})
}

// Save is the second half of SignIn: it saves a profile whose flows have been run, and makes it the account's.
func (a *Account) Save(profile Profile) error {
	a.saveMu.Lock()
	defer a.saveMu.Unlock()

	previous := a.salvageProfile()
	given := profile.Clone()

	for i := range profile.Credentials {
		if c := &profile.Credentials[i]; c.needsEntry() {
			a.createEntry(c)
		}
	}

	if err := a.writeProfile(&profile); err != nil {
		_ = a.deleteUnusedEntries(&profile, &given) // The first error is the one to act on.
		return fault.New(fault.Storage, "The sign-in settings could not be saved: %v", err)
	}

	if err := a.deleteUnusedEntries(&previous, &profile); err != nil {
		return fault.New(fault.Storage, "An old secret is still in the keychain: %v", err).
			WithHint("Its service is named " + keychainService + ".")
	}

	return nil
}

// createEntry saves a credential's secrets under a new name in the keychain. If that fails, they stay in memory.
func (a *Account) createEntry(c *Credential) {
	secrets, _ := c.cache.get()
	c.Entry = rand.Text()[:entryNameLength]

	saveErr := writeEntry(a.id, c.Entry, secrets)
	c.cache.set(secrets, saveErr)
	c.NotInKeychain = saveErr != nil
}

// writeProfile stores a profile, or deletes the stored one if it is empty, and makes it the account's.
func (a *Account) writeProfile(profile *Profile) error {
	a.loadMu.Lock()
	defer a.loadMu.Unlock()

	profile.Revision = rand.Text()
	profile.justApproved = nil

	var err error
	switch {
	case a.accounts.Profiles == nil: // Nothing is stored.
	case profile.isEmpty():
		profile.Revision = ""
		err = a.accounts.Profiles.Delete(a.id)
	default:
		err = kv.Save(a.accounts.Profiles, a.id, profile)
	}
	if err != nil {
		return err
	}

	a.setProfile(profile, false)
	return nil
}

// deleteUnusedEntries deletes the keychain entries of the old profile that the current one does not use.
func (a *Account) deleteUnusedEntries(old, current *Profile) error {
	var errs []error
	for _, c := range old.Credentials {
		if c.Entry == "" || current.findByEntry(c.Entry) != nil {
			continue
		}

		err := deleteEntry(a.id, c.Entry)
		if !c.NotInKeychain {
			errs = append(errs, err)
		}
	}

	return errors.Join(errs...)
}

var entryNamePattern = regexp.MustCompile(`"entry":\s*"([A-Z2-7]+)"`)

// salvageProfile returns the stored profile. If that is damaged, it returns one with only the names of the
// keychain entries that can still be read from it.
func (a *Account) salvageProfile() Profile {
	profile, err := a.readProfile()
	if err == nil {
		return profile
	}

	data, _ := a.accounts.Profiles.Get(a.id) // If this fails too, there is nothing to salvage.
	for _, match := range entryNamePattern.FindAllSubmatch(data, -1) {
		profile.Credentials = append(profile.Credentials, Credential{Entry: string(match[1]), NotInKeychain: true})
	}

	return profile
}
