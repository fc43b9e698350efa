// Package signin is the panel in which the user signs in to an agent, built from its card.
package signin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Request says whom to sign in to, and why.
type Request struct {
	Account *auth.Account
	Name    string
	// Card is nil if it cannot be had yet, and Endpoint then empty.
	Card     *card.Card
	Endpoint string
	// Why is what stopped the user, if anything did, and Skill the name of the one that they asked for.
	Why   *fault.Fault
	Skill string
	// Changed is called once they have signed in, or out.
	Changed func(signedIn bool)
}

type panel struct {
	Request
	popup   *kit.Popup
	current *auth.Profile
	// lost holds the slots whose secrets are no longer at hand.
	lost map[card.Slot]bool

	ways     []auth.Way
	way      int
	picker   *kit.Select
	blocks   []block
	fields   *kit.Box
	settings *settings
	outcome  *kit.Box
	cancel   context.CancelFunc
}

// Show opens the panel, once the account has been read.
func Show(r Request) {
	loop.Go(func(context.Context) func() {
		p := &panel{Request: r, lost: map[card.Slot]bool{}, ways: auth.Ways(r.Card), cancel: func() {}}
		p.current, _ = r.Account.Load() // One that is damaged is replaced.
		for _, c := range p.current.Credentials {
			p.lost[c.Slot] = r.Account.Lacks(c) != nil
		}

		noKeychain := auth.KeychainFault()
		return func() { p.show(noKeychain != nil) }
	})
}

func (p *panel) show(noKeychain bool) {
	p.fields, p.outcome, p.picker, p.settings = kit.Column(14), kit.Column(0), kit.NewSelect(p.pick), newSettings(p)
	p.pick(p.likeliest())
	keeping := kit.NewText("Secrets are kept in your system's keychain.", theme.Caption)
	if noKeychain {
		keeping = kit.NewText("There is no keychain here, so secrets stay in memory until A2A Desk closes.", theme.Caption.In(theme.Warn))
	}

	signOut := kit.NewButton(kit.Link, "Sign out", func() { p.work(false, func(context.Context) error { return p.Account.SignOut() }) })
	signOut.SetShown(p.current.Stamp != "" || p.current.SignedIn())
	p.popup = kit.ShowDialog(kit.Column(12,
		kit.Row(0, kit.NewLabel("Sign in to "+human.Line(p.Name, 80), theme.Heading)).Pad(20, 0),
		kit.Grow(kit.NewScroll(kit.Column(14, p.reason(), p.picker, p.fields, p.settings).Pad(20, 2)).UpTo(520)),
		kit.Column(10, p.outcome, keeping, kit.Row(theme.Gap, signOut, kit.Spacer(),
			kit.NewButton(kit.Secondary, "Cancel", func() { p.popup.Close() }), kit.NewButton(kit.Primary, "Sign in", func() { p.submit("") }))).Pad(20, 0),
	).Pad(0, 18), 580)

	p.popup.Keep, p.popup.Submit, p.popup.OnClosed = func() bool { return true }, func() { p.submit("") }, func() { p.cancel() }
	p.focus()
}

func (p *panel) focus() {
	if len(p.blocks) > 0 {
		kit.Focus(p.blocks[0].first())
	}
}

func (p *panel) reason() kit.View {
	if p.Why == nil {
		return nil
	}
	why := *p.Why
	why.Details = nil
	return kit.Notice(&why, theme.Warn, p.agreement(&why))
}

// agreement is the way past an origin that has not been agreed to, or nil.
func (p *panel) agreement(why *fault.Fault) kit.View {
	if why.Code != fault.OriginNotAllowed {
		return nil
	}
	return kit.NewButton(kit.Link, "Agree to "+why.Origin, func() { p.submit(why.Origin) })
}

// likeliest picks the way of the skill that wants more, or else the one in use.
func (p *panel) likeliest() int {
	if i := slices.IndexFunc(p.ways, func(w auth.Way) bool { return p.Skill != "" && slices.Contains(w.Skills, p.Skill) }); i >= 0 && p.Why != nil && p.Why.Origin == "" {
		return i
	}

	if i := slices.IndexFunc(p.ways, func(w auth.Way) bool {
		return !slices.ContainsFunc(w.Schemes, func(s card.Scheme) bool {
			return p.inUse(s) == nil && (s.Kind != card.MutualTLS || p.current.Trust.Certificate == "")
		})
	}); i >= 0 {
		return i
	}

	if p.Why == nil && p.current.Stamp != "" || p.Why != nil && p.Why.Origin != "" {
		return len(p.ways)
	}

	return 0
}

// inUse returns the credential that the account has for a scheme, or nil.
func (p *panel) inUse(s card.Scheme) *auth.Credential {
	for _, c := range p.current.Credentials {
		if !c.Extra && c.Scheme == s.Name && (s.Name != "" || c.Kind() == s.Kind) {
			return &c
		}
	}
	return nil
}

func (p *panel) pick(index int) {
	var titles []string
	for _, way := range p.ways {
		titles = append(titles, way.Title)
	}

	p.way = index
	p.blocks = nil
	p.picker.SetOptions(append(titles, "Only headers and certificates"), index, "")
	p.outcome.Set()
	var views []kit.View
	if index == len(p.ways) {
		p.settings.unfold(true)
	} else {
		for _, scheme := range p.ways[index].Schemes {
			views = append(views, p.addBlock(scheme, len(p.ways[index].Schemes) > 1))
		}
	}

	p.fields.Set(views...)
	if p.popup != nil {
		loop.Post(p.focus)
	}
}

func (p *panel) addBlock(scheme card.Scheme, titled bool) kit.View {
	column := kit.Column(theme.Gap)
	if titled {
		column.Add(kit.NewLabel(scheme.Summary, theme.Strong))
	}
	if scheme.Description != "" {
		column.Add(kit.NewText(human.Line(scheme.Description, 600), theme.Quiet))
	}

	var added block
	switch scheme.Kind {
	case card.MutualTLS:
		p.settings.unfold(true)
		return column.Add(kit.NewText("Give the client certificate below.", theme.Quiet))
	case card.OAuth:
		added = newOAuthBlock(p, scheme)
	case card.Basic:
		added = newBasicBlock(p, scheme)
	default:
		added = newKeyBlock(p, scheme)
	}

	p.blocks = append(p.blocks, added)
	return column.Add(added)
}

// submit signs in with what the panel holds, having first agreed to an origin unless that is empty.
func (p *panel) submit(agreed string) {
	profile := p.current.Clone()
	if p.way == len(p.ways) || p.ways[p.way].Skills == nil {
		profile.Credentials = nil
	}

	err := p.settings.apply(&profile)
	for _, b := range p.blocks {
		profile.Put(b.credential())
	}

	if agreed != "" {
		p.settings.agree(agreed)
		profile.Allow(agreed)
	}

	p.work(true, func(ctx context.Context) error {
		if err = cmp.Or(err, profile.CheckReach(p.Endpoint)); err != nil {
			return err
		}
		return p.Account.SignIn(ctx, profile, func(prompt auth.Prompt) { loop.Post(func() { p.prompt(ctx, prompt) }) })
	})
}

func (p *panel) work(signsIn bool, work func(context.Context) error) {
	p.cancel()
	wanted, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	p.outcome.Set(kit.NewLabel("Working…", theme.Quiet))

	loop.Wait(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, cancel)()

		why := fault.From(work(wanted))
		return func() {
			switch {
			case why == nil:
				p.popup.Close()
				p.Changed(signsIn)
			case wanted.Err() == nil:
				p.outcome.Set(kit.Problem(why, p.agreement(why)))
			}
		}
	})
}

// prompt opens the browser at once, unless there is a code to read first.
func (p *panel) prompt(ctx context.Context, prompt auth.Prompt) {
	if ctx.Err() != nil {
		return
	}

	open := kit.Opener(prompt.URL)
	page, _, _ := strings.Cut(prompt.URL, "?")
	box := kit.Column(6).Pad(12, 9).Tinted(theme.Accent)
	if prompt.Code == "" {
		box.Add(kit.NewText("Waiting for you to sign in, in your browser.", theme.Body))
		open()
	} else {
		box.Add(kit.Row(theme.Gap, kit.NewLabel("Enter this code on the provider's page:", theme.Body), kit.NewText(human.Line(prompt.Code, 40), theme.Title)))
	}

	p.outcome.Set(box.Add(kit.NewLabel(page, theme.ID), kit.Row(14,
		kit.NewButton(kit.Link, "Open the page", open), kit.NewButton(kit.Link, "Copy its address", func() { kit.Copy(prompt.URL) }))))
}
