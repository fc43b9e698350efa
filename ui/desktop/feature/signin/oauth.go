package signin

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var flowTitles = map[card.Grant]string{card.AuthorizationCode: "In the browser", card.DeviceCode: "With a device code", card.ClientCredentials: "Client credentials"}

// oauthBlock takes a client, and whatever of the provider the card does not say.
type oauthBlock struct {
	*kit.Box
	panel  *panel
	scheme card.Scheme
	old    *auth.Credential
	// untouched is what the block held at first, so that a token is kept unless the user asks for another.
	untouched *auth.OAuth

	flow                                     *kit.Switch
	client, scopes                           *kit.Input
	secret                                   secretInput
	issuer, page, tokens, redirect, audience *kit.Input
	idToken                                  *kit.Button
	wantsIDToken                             bool
	source                                   *kit.Box
}

func newOAuthBlock(p *panel, scheme card.Scheme) *oauthBlock {
	if len(scheme.Flows) == 0 { // It has only flows that are no longer safe, and its provider may have others.
		scheme.Flows = auth.OwnSchemes[len(auth.OwnSchemes)-1].Flows
	}

	b := &oauthBlock{panel: p, scheme: scheme, source: kit.Column(0)}
	known := new(auth.OAuth)
	if old := p.inUse(scheme); old != nil && old.OAuth != nil {
		b.old, known = old, old.OAuth
	}

	own := map[bool]card.Flow{true: known.Flow}[known.Typed]
	b.client, b.secret, b.scopes = p.input("", known.ClientID), p.secretInput("If it has one", b.old), p.input("", "")
	b.issuer = p.input("https://login.example.com/tenant", own.Discovery)
	b.tokens = p.input("", own.TokenURL)
	b.page = p.input("", map[bool]string{true: own.DeviceURL, false: own.AuthURL}[own.Grant == card.DeviceCode])
	b.redirect = p.input("http://127.0.0.1:PORT/callback", known.Redirect)
	b.audience = p.input("None", known.Audience)
	b.idToken = kit.NewButton(kit.Chip, "Send the ID token, not the access token", func() { b.setIDToken(!b.wantsIDToken) })
	b.setIDToken(known.IDToken)

	var titles []string

	for _, flow := range scheme.Flows {
		titles = append(titles, flowTitles[flow.Grant])
	}

	b.flow = kit.NewSwitch(kit.Segment, titles, b.showFlow).Starting(max(slices.IndexFunc(scheme.Flows, func(f card.Flow) bool { return f.Grant == known.Grant }), 0))
	b.showFlow(b.flow.Selected())
	if b.old != nil && p.ways[p.way].Skills == nil {
		b.scopes.SetText(strings.Join(known.Scopes, " "))
	} else if b.old != nil { // A skill's scopes add to those in use.
		b.scopes.SetText(strings.Join(slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Scopes, strings.Fields(b.scopes.Text()))))), " "))
	}

	b.untouched = b.settings()
	b.lay(known)
	return b
}

func (b *oauthBlock) lay(known *auth.OAuth) {
	pair := func(left, right *kit.Box) kit.View { return kit.Row(theme.Gap, kit.Grow(left), kit.Grow(right)) }
	details := kit.Column(theme.Gap, kit.Labelled("Issuer, or its discovery URL", b.issuer),
		pair(kit.Labelled("Authorization or device URL", b.page), kit.Labelled("Token URL", b.tokens)),
		pair(kit.Labelled("Redirect URL", b.redirect), kit.Labelled("Audience", b.audience)), kit.Row(0, b.idToken))
	first := b.scheme.Flows[0]
	flows := kit.Row(0, b.flow)
	flows.SetShown(len(b.scheme.Flows) > 1)
	toggle, unfold := kit.Fold("The provider", details)
	unfold(known.Typed || first.TokenURL+first.Discovery == "")
	b.Box = kit.Column(theme.Gap, b.drift(), flows, pair(kit.Labelled("Client id", b.client), kit.Labelled("Client secret", b.secret.Input)),
		kit.Column(3, kit.Labelled("Scopes", b.scopes), b.source), toggle, details)
}

func (b *oauthBlock) drift() kit.View {
	if b.old == nil || b.panel.Card == nil {
		return nil
	}

	lines := b.panel.current.Drift(b.panel.Card)
	if lines == nil {
		return nil
	}

	return kit.Notice(fault.New(fault.Usage, "%s", lines[0]), theme.Warn, kit.NewButton(kit.Link, "Sign in there", func() {
		b.untouched = nil
		b.panel.submit("")
	}))
}

func (b *oauthBlock) setIDToken(on bool) {
	b.wantsIDToken = on
	b.idToken.SetOn(on)
}

func (b *oauthBlock) showFlow(index int) {
	flow := b.scheme.Flows[index]
	b.scopes.SetText(strings.Join(flow.Scopes, " "))
	b.tokens.SetPlaceholder(cmp.Or(flow.TokenURL, "From the issuer"))
	b.page.SetPlaceholder(cmp.Or(flow.DeviceURL, flow.AuthURL, "From the issuer"))
	if provider := cmp.Or(flow.TokenURL, flow.Discovery); provider != "" {
		b.source.Set(kit.NewText("The card's provider is at "+provider, theme.Caption))
	}
}

func (b *oauthBlock) first() kit.View { return b.client }

func (b *oauthBlock) settings() *auth.OAuth {
	text := func(in *kit.Input) string { return strings.TrimSpace(in.Text()) }
	s := &auth.OAuth{
		Flow: b.scheme.Flows[b.flow.Selected()], ClientID: text(b.client), Redirect: text(b.redirect), Audience: text(b.audience), IDToken: b.wantsIDToken,
		Typed: text(b.issuer)+text(b.tokens) != "",
	}

	if text(b.issuer) != "" {
		s.Flow = card.Flow{Grant: s.Grant, Discovery: text(b.issuer)}
	}

	if text(b.tokens) != "" {
		s.TokenURL = text(b.tokens)
		s.RefreshURL = ""
	}

	if s.Grant == card.DeviceCode {
		s.DeviceURL = cmp.Or(text(b.page), s.DeviceURL)
	} else {
		s.AuthURL = cmp.Or(text(b.page), s.AuthURL)
	}

	s.Scopes = strings.Fields(strings.ReplaceAll(b.scopes.Text(), ",", " "))
	return s
}

func (b *oauthBlock) credential() auth.Credential {
	p := b.panel
	settings := b.settings()
	refused := p.Why != nil && p.Why.Origin == ""
	if b.secret.kept != nil && b.secret.Text() == "" && !refused && reflect.DeepEqual(settings, b.untouched) && slices.Equal(settings.Scopes, b.old.OAuth.Scopes) {
		return *b.old
	}
	if b.old != nil && settings.ClientID != b.old.OAuth.ClientID {
		return auth.Credential{Scheme: b.scheme.Name, Slot: card.BearerSlot, OAuth: settings}.WithSecret(b.secret.Text())
	}

	return p.withSecret(auth.Credential{Scheme: b.scheme.Name, Slot: card.BearerSlot, OAuth: settings}, b.secret)
}
