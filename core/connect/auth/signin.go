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

// Prompt is what the user must do in a browser.
type Prompt struct {
	URL string
	// Code is to be typed there, if it is not empty.
	Code string
}

// prepare checks a profile, and gets the first token of each new credential. Without a way to prompt,
// only flows that need no person can be used.
func (a *Account) prepare(ctx context.Context, p *Profile, prompt func(Prompt)) error {
	p.Home = a.home
	if _, err := a.all.clientFor(p.Trust); err != nil {
		return err
	}
	if _, err := p.ReadCardKeys(); err != nil {
		return err
	}

	before, _ := a.stored() // One that is damaged is about to be replaced.
	for i := range p.Credentials {
		c := &p.Credentials[i]
		if c.held == nil {
			c.held = a.heldFor(*c)
		}

		secrets, _, _ := c.held.get()
		err := c.check()
		switch {
		case err != nil || c.Entry != "":
		case c.isTyped():
			err = c.checkValue(secrets.Secret)
		case c.OAuth != nil && secrets.Token == nil:
			secrets.Token, err = a.provider(p, c.OAuth, secrets).signIn(ctx, &before, prompt)
			if err == nil {
				c.held.set(secrets.with(secrets.Token), nil)
			}
		}

		if err != nil {
			return err
		}
	}

	return nil
}

// heldFor keeps the token of a command that is lent already: flags are applied before and after the card is read.
func (a *Account) heldFor(c Credential) *held {
	a.mu.Lock()
	defer a.mu.Unlock()

	for _, known := range a.profile.Credentials {
		if a.lent && c.Command != "" && known.Command == c.Command {
			return known.held
		}
	}
	return newHeld(kept{}, true)
}

// Lend puts a profile to use until the process ends, and keeps nothing of it.
func (a *Account) Lend(ctx context.Context, p Profile) error {
	if err := a.prepare(ctx, &p, nil); err != nil {
		return err
	}

	a.reading.Lock()
	defer a.reading.Unlock()

	a.adopt(&p, true)
	return nil
}

// SignIn carries out a profile's flows, and keeps it. If there is no keychain its secrets stay in
// memory, and Volatile says so. If it fails, the account is as it was.
func (a *Account) SignIn(ctx context.Context, p Profile, prompt func(Prompt)) error {
	if err := a.Obtain(ctx, &p, prompt); err != nil {
		return err
	}
	return a.Keep(p)
}

// Obtain is the first half of SignIn: it carries out the flows and runs the commands, and keeps nothing.
func (a *Account) Obtain(ctx context.Context, p *Profile, prompt func(Prompt)) error {
	a.all.Close() // A certificate's file may have been replaced.
	if err := a.prepare(ctx, p, prompt); err != nil {
		return err
	}

	for i, c := range p.Credentials {
		if c.Variable+c.Command == "" {
			continue
		}

		token, err := a.value(ctx, p, c, "")
		if err != nil && c.Command != "" { // A variable may be meant for another process.
			return err
		}

		if strings.Contains(c.Command, token) && c.Command != "" { // The command is then a secret itself.
			c.Command = ""
			p.Credentials[i] = c.WithSecret(token)
		}
	}

	return nil
}

// SignOut forgets all about signing in to the agent.
func (a *Account) SignOut() error { return a.Keep(Profile{Home: a.home}) }

// Keep is the second half of SignIn: it makes an obtained profile the account's.
func (a *Account) Keep(p Profile) error {
	a.saving.Lock()
	defer a.saving.Unlock()

	before := a.remains()
	given := p.Clone()
	for i := range p.Credentials {
		if c := &p.Credentials[i]; c.needsEntry() {
			secrets, _, _ := c.held.get()
			c.Entry = rand.Text()[:entryLength]
			volatile := save(a.home, c.Entry, secrets)
			c.held.set(secrets, volatile)
			c.Unkept = volatile != nil
		}
	}

	if err := a.store(&p); err != nil {
		_ = a.discard(&p, &given) // The first error is the one to act on.
		return fault.New(fault.Storage, "The sign-in settings could not be saved: %v", err)
	}

	if err := a.discard(&before, &p); err != nil {
		return fault.New(fault.Storage, "An old secret is still in the keychain: %v", err).WithHint("Its service is named " + service + ".")
	}

	return nil
}

func (a *Account) store(p *Profile) (err error) {
	a.reading.Lock()
	defer a.reading.Unlock()

	p.Stamp = rand.Text()
	p.agreed = nil

	switch {
	case a.all.Profiles == nil:
	case p.isEmpty():
		p.Stamp = ""
		err = a.all.Profiles.Delete(a.home)
	default:
		err = kv.Save(a.all.Profiles, a.home, p)
	}

	if err == nil {
		a.adopt(p, false)
	}

	return err
}

// discard erases the secrets of one profile that another has no use for.
func (a *Account) discard(old, current *Profile) (err error) {
	for _, c := range old.Credentials {
		if c.Entry != "" && current.withEntry(c.Entry) == nil {
			if failure := erase(a.home, c.Entry); !c.Unkept {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}

const entryLength = 10

var entryName = regexp.MustCompile(`"entry":\s*"([A-Z2-7]+)"`)

// remains is the stored profile or, if that is damaged, the names of its secrets that can still be made out.
func (a *Account) remains() Profile {
	p, err := a.stored()
	if err != nil {
		data, _ := a.all.Profiles.Get(a.home) // Then nothing can.
		for _, match := range entryName.FindAllSubmatch(data, -1) {
			p.Credentials = append(p.Credentials, Credential{Entry: string(match[1]), Unkept: true})
		}
	}
	return p
}
