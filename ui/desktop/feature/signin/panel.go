// Package signin is the panel in which the user signs in to an agent. The panel is built from the agent's card.
package signin

import (
	"context"
	"errors"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Request says which agent to sign in to, and why.
type Request struct {
	Account *auth.Account
	Name    string
	// Card is nil if it cannot be fetched yet. Endpoint is then empty.
	Card     *card.Card
	Endpoint string
	// Reason is the fault that led to the panel, if any.
	Reason *fault.Fault
	// Skill is the name of the skill that the user was calling, if any.
	Skill string
	// OnChanged is called once the user has signed in or out.
	OnChanged func(signedIn bool)
}

// refusedByAgent reports whether the panel was opened because of a fault, other than an unapproved origin.
func (r *Request) refusedByAgent() bool { return r.Reason != nil && r.Reason.Origin == "" }

// needsOriginApproval reports whether the panel was opened because an origin needs the user's approval.
func (r *Request) needsOriginApproval() bool { return r.Reason != nil && r.Reason.Origin != "" }

type panel struct {
	Request
	// profile is the account as it was when the panel opened.
	profile *auth.Profile
	// secretLost marks the slots whose secrets are no longer available.
	secretLost map[card.Slot]bool

	methods []auth.SignInMethod
	// methodIndex is the picked method. The option after the last means only headers and certificates.
	methodIndex int
	forms       []schemeForm

	popup        *kit.Popup
	methodPicker *kit.Select
	formArea     *kit.Box
	settings     *commonSettings
	outcome      *kit.Box
	// cancel stops the sign-in or sign-out that is in progress.
	cancel context.CancelFunc
}

// Show loads the account in the background, and then opens the panel.
func Show(request Request) {
	loop.Go(func(context.Context) func() {
		p := &panel{
			Request:    request,
			secretLost: map[card.Slot]bool{},
			methods:    auth.SignInMethods(request.Card),
			cancel:     func() {},
		}

		p.profile, _ = request.Account.Load() // A damaged profile is replaced on signing in.
		for _, c := range p.profile.Credentials {
			p.secretLost[c.Slot] = request.Account.CheckSecret(c) != nil
		}

		hasKeychain := auth.CheckKeychain() == nil
		return func() { p.open(hasKeychain) }
	})
}

func (p *panel) open(hasKeychain bool) {
	p.formArea = kit.Column(14)
	p.outcome = kit.Column(0)
	p.methodPicker = kit.NewSelect(p.pickMethod)
	p.settings = newCommonSettings(p)
	p.pickMethod(p.initialMethod())

	title := kit.NewLabel("Sign in to "+human.Line(p.Name, 80), theme.Heading)
	header := kit.Row(0, title).Pad(20, 0)
	fields := kit.Column(14, p.reasonNotice(), p.methodPicker, p.formArea, p.settings).Pad(20, 2)
	body := kit.NewScroll(fields).WithMaxHeight(520)
	footer := kit.Column(10, p.outcome, keychainNote(hasKeychain), p.buttonRow()).Pad(20, 0)
	dialog := kit.Column(12, header, kit.Grow(body), footer).Pad(0, 18)

	p.popup = kit.ShowDialog(dialog, 580)
	p.popup.HasUnsavedWork = func() bool { return true }
	p.popup.OnSubmit = p.submit
	p.popup.OnClosed = func() { p.cancel() }
	p.focusFirstForm()
}

func keychainNote(hasKeychain bool) kit.View {
	if hasKeychain {
		return kit.NewText("Secrets are kept in your system's keychain.", theme.Caption)
	}

	const warning = "There is no keychain here, so secrets stay in memory until A2A Desk closes."
	return kit.NewText(warning, theme.Caption.WithColor(theme.Warning))
}

func (p *panel) buttonRow() kit.View {
	signOut := kit.NewButton(kit.Link, "Sign out", p.signOut)
	signOut.SetShown(p.hasSavedProfile() || p.profile.SignedIn())

	return kit.Row(theme.Spacing,
		signOut,
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Cancel", func() { p.popup.Close() }),
		kit.NewButton(kit.Primary, "Sign in", p.submit),
	)
}

func (p *panel) hasSavedProfile() bool { return p.profile.Revision != "" }

func (p *panel) focusFirstForm() {
	if len(p.forms) > 0 {
		kit.Focus(p.forms[0].focusTarget())
	}
}

// reasonNotice shows the fault that led to the panel, or is nil.
func (p *panel) reasonNotice() kit.View {
	if p.Reason == nil {
		return nil
	}

	reason := *p.Reason
	reason.Details = nil
	return kit.Notice(&reason, theme.Warning, p.approveButton(&reason))
}

// approveButton approves the origin that a fault is about, and signs in. It is nil for any other fault.
func (p *panel) approveButton(failure *fault.Fault) kit.View {
	if failure.Code != fault.OriginNotAllowed {
		return nil
	}
	return kit.NewButton(kit.Link, "Agree to "+failure.Origin, func() { p.signIn(failure.Origin) })
}

// initialMethod picks the method that a refused skill requires, or else the one in use, or else the likeliest.
func (p *panel) initialMethod() int {
	if p.Skill != "" && p.refusedByAgent() {
		isForSkill := func(method auth.SignInMethod) bool { return slices.Contains(method.Skills, p.Skill) }
		if i := slices.IndexFunc(p.methods, isForSkill); i >= 0 {
			return i
		}
	}

	if i := slices.IndexFunc(p.methods, p.hasCredentialsFor); i >= 0 {
		return i
	}

	if p.Reason != nil && errors.Is(p.Reason, auth.ErrNeedsAWSKeys) {
		isAWS := func(method auth.SignInMethod) bool { return method.Schemes[0].Kind == auth.AWSSignature }
		return indexOrFirst(slices.IndexFunc(p.methods, isAWS))
	}

	editsSavedProfile := p.Reason == nil && p.hasSavedProfile()
	if editsSavedProfile || p.needsOriginApproval() {
		return p.headersOnlyIndex()
	}
	return 0
}

func (p *panel) headersOnlyIndex() int { return len(p.methods) }

// addsToCredentials reports whether the picked method is a skill's own, whose credentials add to those in use.
func (p *panel) addsToCredentials() bool {
	return p.methodIndex != p.headersOnlyIndex() && p.methods[p.methodIndex].Skills != nil
}

// hasCredentialsFor reports whether the account satisfies every scheme of a method.
func (p *panel) hasCredentialsFor(method auth.SignInMethod) bool {
	for _, scheme := range method.Schemes {
		hasCertificate := scheme.Kind == card.MutualTLS && p.profile.TLS.Certificate != ""
		if p.credentialFor(scheme) == nil && !hasCertificate {
			return false
		}
	}
	return true
}

// credentialFor returns a copy of the account's credential for a scheme, or nil.
func (p *panel) credentialFor(scheme card.Scheme) *auth.Credential {
	for _, c := range p.profile.Credentials {
		if c.Extra || c.Scheme != scheme.Name {
			continue
		}
		// A scheme that is not from the card has no name, so only its kind identifies it.
		if scheme.Name != "" || c.Kind() == scheme.Kind {
			return &c
		}
	}
	return nil
}

func (p *panel) pickMethod(index int) {
	var titles []string
	for _, method := range p.methods {
		titles = append(titles, method.Title)
	}
	titles = append(titles, "Only headers and certificates")

	p.methodIndex = index
	p.methodPicker.SetOptions(titles, index, "")
	p.outcome.Set()
	p.forms = nil

	var sections []kit.View
	if index == p.headersOnlyIndex() {
		p.settings.setOpen(true)
	} else {
		schemes := p.methods[index].Schemes
		for _, scheme := range schemes {
			sections = append(sections, p.addScheme(scheme, len(schemes) > 1))
		}
	}
	p.formArea.Set(sections...)

	if p.popup != nil {
		loop.Post(p.focusFirstForm)
	}
}

// addScheme adds a scheme's form to p.forms, and returns the section that shows it.
func (p *panel) addScheme(scheme card.Scheme, withTitle bool) kit.View {
	section := kit.Column(theme.Spacing)
	if withTitle {
		section.Add(kit.NewLabel(scheme.Summary, theme.Strong))
	}
	if scheme.Description != "" {
		section.Add(kit.NewText(human.Line(scheme.Description, 600), theme.MutedBody))
	}

	var form schemeForm
	switch scheme.Kind {
	case card.MutualTLS:
		p.settings.setOpen(true)
		return section.Add(kit.NewText("Give the client certificate below.", theme.MutedBody))
	case card.OAuth:
		form = newOAuthForm(p, scheme)
	case auth.AWSSignature:
		form = newAWSForm(p, scheme)
	case card.Basic:
		form = newBasicForm(p, scheme)
	default:
		form = newKeyForm(p, scheme)
	}

	p.forms = append(p.forms, form)
	return section.Add(form)
}
