package signin

import (
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

func (p *panel) submit() { p.signIn("") }

// signIn signs in with what the panel holds. It first approves an origin, unless that is empty.
func (p *panel) signIn(approvedOrigin string) {
	profile := p.profile.Clone()
	if !p.addsToCredentials() {
		profile.Credentials = nil
	}

	settingsErr := p.settings.applyTo(&profile)
	for _, form := range p.forms {
		profile.Put(form.credential())
	}

	if approvedOrigin != "" {
		p.settings.origins.approve(approvedOrigin)
		profile.Allow(approvedOrigin)
	}

	p.changeAccount(true, func(ctx context.Context) error {
		if settingsErr != nil {
			return settingsErr
		}
		if err := profile.CheckEndpoint(p.Endpoint); err != nil {
			return err
		}

		return p.Account.SignIn(ctx, profile, func(prompt auth.Prompt) {
			loop.Post(func() { p.showPrompt(ctx, prompt) })
		})
	})
}

func (p *panel) signOut() {
	p.changeAccount(false, func(context.Context) error { return p.Account.SignOut() })
}

// changeAccount cancels any change in progress, and runs this one in the background. If it succeeds,
// the panel closes and passes signedIn to the request's callback.
func (p *panel) changeAccount(signedIn bool, change func(context.Context) error) {
	p.cancel()
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	p.outcome.Set(kit.NewLabel("Working…", theme.MutedBody))

	loop.GoInteractive(func(loopCtx context.Context) func() {
		stop := context.AfterFunc(loopCtx, cancel)
		defer stop()

		failure := fault.From(change(ctx))
		return func() {
			switch {
			case failure == nil:
				p.popup.Close()
				p.OnChanged(signedIn)
			case ctx.Err() == nil:
				p.outcome.Set(kit.ErrorNotice(failure, p.approveButton(failure)))
			}
		}
	})
}

// showPrompt sends the user to the provider's page. It opens the browser at once, unless there is a
// device code to read first.
func (p *panel) showPrompt(ctx context.Context, prompt auth.Prompt) {
	if ctx.Err() != nil {
		return
	}

	openPage := kit.BrowserAction(prompt.URL)
	var instruction kit.View
	if prompt.Code == "" {
		instruction = kit.NewText("Waiting for you to sign in, in your browser.", theme.Body)
		openPage()
	} else {
		instruction = kit.Row(theme.Spacing,
			kit.NewLabel("Enter this code on the provider's page:", theme.Body),
			kit.NewText(human.Line(prompt.Code, 40), theme.Title),
		)
	}

	withoutQuery, _, _ := strings.Cut(prompt.URL, "?")
	address := kit.NewLabel(withoutQuery, theme.ID)
	links := kit.Row(14,
		kit.NewButton(kit.Link, "Open the page", openPage),
		kit.NewButton(kit.Link, "Copy its address", func() { kit.Copy(prompt.URL) }),
	)
	p.outcome.Set(kit.Column(6, instruction, address, links).Pad(12, 9).Tinted(theme.Accent))
}
