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

var flowTitles = map[card.Grant]string{
	card.AuthorizationCode: "In the browser",
	card.DeviceCode:        "With a device code",
	card.ClientCredentials: "Client credentials",
}

// oauthForm asks for an OAuth client, and for any details of the provider that the card does not give.
type oauthForm struct {
	*kit.Box
	panel  *panel
	scheme card.Scheme
	// existing is the account's OAuth credential for the scheme, or nil.
	existing *auth.Credential
	// initial is what the form held at first. The existing token is kept if that is unchanged.
	initial *auth.OAuth

	flow         *kit.Switch
	clientID     *kit.Input
	clientSecret secretInput
	scopes       *kit.Input
	providerNote *kit.Box

	issuer *kit.Input
	// authURL holds the device URL instead in the device code flow.
	authURL      *kit.Input
	tokenURL     *kit.Input
	redirectURL  *kit.Input
	audience     *kit.Input
	resources    *kit.Input
	idTokenChip  *kit.Button
	sendsIDToken bool
}

func newOAuthForm(p *panel, scheme card.Scheme) *oauthForm {
	// The scheme lists only flows that are no longer safe. Its provider may support others, so offer them all.
	if len(scheme.Flows) == 0 {
		scheme.Flows = auth.AllFlows
	}

	f := &oauthForm{panel: p, scheme: scheme, providerNote: kit.Column(0)}
	saved := new(auth.OAuth)
	if existing := p.credentialFor(scheme); existing != nil && existing.OAuth != nil {
		f.existing = existing
		saved = existing.OAuth
	}

	f.createInputs(saved)
	f.createFlowSwitch(saved.Grant)
	if f.existing != nil {
		f.restoreScopes(saved.Scopes)
	}

	f.initial = f.settings()
	f.Box = f.layout(saved)
	return f
}

func (f *oauthForm) createInputs(saved *auth.OAuth) {
	// Only endpoints that the user typed are filled in. The card's appear as placeholders.
	var typed card.Flow
	if saved.UserProvided {
		typed = saved.Flow
	}

	authURL := typed.AuthURL
	if typed.Grant == card.DeviceCode {
		authURL = typed.DeviceURL
	}

	p := f.panel
	f.clientID = p.newInput("", saved.ClientID)
	f.clientSecret = p.newSecretInput("If it has one", f.existing)
	f.scopes = p.newInput("", "")
	f.issuer = p.newInput("https://login.example.com/tenant", typed.Discovery)
	f.tokenURL = p.newInput("", typed.TokenURL)
	f.authURL = p.newInput("", authURL)
	f.redirectURL = p.newInput("http://127.0.0.1:PORT/callback", saved.RedirectURL)
	f.audience = p.newInput("None", saved.Audience)
	f.resources = p.newInput("None", strings.Join(saved.Resources, " "))

	toggleIDToken := func() { f.setSendsIDToken(!f.sendsIDToken) }
	f.idTokenChip = kit.NewButton(kit.Chip, "Send the ID token, not the access token", toggleIDToken)
	f.setSendsIDToken(saved.IDToken)
}

func (f *oauthForm) createFlowSwitch(savedGrant card.Grant) {
	var titles []string
	for _, flow := range f.scheme.Flows {
		titles = append(titles, flowTitles[flow.Grant])
	}

	isSaved := func(flow card.Flow) bool { return flow.Grant == savedGrant }
	selected := indexOrFirst(slices.IndexFunc(f.scheme.Flows, isSaved))
	f.flow = kit.NewSwitch(kit.Segment, titles, f.showFlow).WithSelected(selected)
	f.showFlow(selected)
}

// restoreScopes fills in the scopes that are in use. If the sign-in is for a skill, its scopes are added to them.
func (f *oauthForm) restoreScopes(scopes []string) {
	if f.panel.addsToCredentials() {
		scopes = slices.Concat(scopes, strings.Fields(f.scopes.Text()))
		slices.Sort(scopes)
		scopes = slices.Compact(scopes)
	}
	f.scopes.SetText(strings.Join(scopes, " "))
}

func (f *oauthForm) layout(saved *auth.OAuth) *kit.Box {
	flows := kit.Row(0, f.flow)
	flows.SetShown(len(f.scheme.Flows) > 1)

	client := fieldPair(kit.Labelled("Client id", f.clientID), kit.Labelled("Client secret", f.clientSecret.Input))
	scopes := kit.Column(3, kit.Labelled("Scopes", f.scopes), f.providerNote)
	provider := kit.Column(theme.Spacing,
		kit.Labelled("Issuer, or its discovery URL", f.issuer),
		fieldPair(kit.Labelled("Authorization or device URL", f.authURL), kit.Labelled("Token URL", f.tokenURL)),
		kit.Labelled("Redirect URL", f.redirectURL),
		fieldPair(kit.Labelled("Audience", f.audience), kit.Labelled("Resource", f.resources)),
		kit.Row(0, f.idTokenChip),
	)

	firstFlow := f.scheme.Flows[0]
	cardLacksProvider := firstFlow.TokenURL == "" && firstFlow.Discovery == ""
	providerToggle, setOpen := kit.Collapsible("The provider", provider)
	setOpen(saved.UserProvided || cardLacksProvider)

	return kit.Column(theme.Spacing, f.driftNotice(), flows, client, scopes, providerToggle, provider)
}

// driftNotice warns if the card has moved a token endpoint since the user signed in. Otherwise it is nil.
func (f *oauthForm) driftNotice() kit.View {
	if f.existing == nil || f.panel.Card == nil {
		return nil
	}

	warnings := f.panel.profile.EndpointWarnings(f.panel.Card)
	if warnings == nil {
		return nil
	}

	signInAgain := kit.NewButton(kit.Link, "Sign in there", func() {
		f.initial = nil
		f.panel.submit()
	})
	return kit.Notice(fault.New(fault.Usage, "%s", warnings[0]), theme.Warning, signInAgain)
}

func (f *oauthForm) setSendsIDToken(on bool) {
	f.sendsIDToken = on
	f.idTokenChip.SetOn(on)
}

func (f *oauthForm) showFlow(index int) {
	flow := f.scheme.Flows[index]
	f.scopes.SetText(strings.Join(flow.Scopes, " "))
	f.tokenURL.SetPlaceholder(cmp.Or(flow.TokenURL, "From the issuer"))
	f.authURL.SetPlaceholder(cmp.Or(flow.DeviceURL, flow.AuthURL, "From the issuer"))

	if provider := cmp.Or(flow.TokenURL, flow.Discovery); provider != "" {
		f.providerNote.Set(kit.NewText("The card's provider is at "+provider, theme.Caption))
	}
}

func (f *oauthForm) focusTarget() kit.View { return f.clientID }

// settings returns the selected flow, overridden by whatever the user has typed.
func (f *oauthForm) settings() *auth.OAuth {
	issuer := trimmedText(f.issuer)
	tokenURL := trimmedText(f.tokenURL)
	authURL := trimmedText(f.authURL)

	flow := f.scheme.Flows[f.flow.Selected()]
	if issuer != "" {
		flow = card.Flow{Grant: flow.Grant, Discovery: issuer}
	}
	if tokenURL != "" {
		flow.TokenURL = tokenURL
		flow.RefreshURL = ""
	}
	if authURL != "" {
		if flow.Grant == card.DeviceCode {
			flow.DeviceURL = authURL
		} else {
			flow.AuthURL = authURL
		}
	}
	flow.Scopes = strings.Fields(strings.ReplaceAll(f.scopes.Text(), ",", " "))

	return &auth.OAuth{
		Flow:         flow,
		ClientID:     trimmedText(f.clientID),
		UserProvided: issuer != "" || tokenURL != "",
		RedirectURL:  trimmedText(f.redirectURL),
		Audience:     trimmedText(f.audience),
		Resources:    strings.Fields(f.resources.Text()),
		IDToken:      f.sendsIDToken,
	}
}

func (f *oauthForm) credential() auth.Credential {
	settings := f.settings()
	if f.canKeepToken(settings) {
		return *f.existing
	}

	c := auth.Credential{Scheme: f.scheme.Name, Slot: card.BearerSlot, OAuth: settings}
	clientChanged := f.existing != nil && settings.ClientID != f.existing.OAuth.ClientID
	if clientChanged { // The stored secret belongs to the old client.
		return c.WithSecret(f.clientSecret.Text())
	}
	return f.panel.withSecret(c, f.clientSecret)
}

// canKeepToken reports whether the existing token still serves: the agent has not refused it, and
// the user has changed nothing.
func (f *oauthForm) canKeepToken(settings *auth.OAuth) bool {
	if !f.clientSecret.keepsStoredSecret() || f.panel.refusedByAgent() {
		return false
	}
	return reflect.DeepEqual(settings, f.initial) && slices.Equal(settings.Scopes, f.existing.OAuth.Scopes)
}
