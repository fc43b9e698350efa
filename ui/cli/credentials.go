package cli

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

// credentials places what the flags give as the card says. The card may be nil.
func (f *signInFlags) credentials(c *card.Card) (all []auth.Credential, err error) {
	if c != nil && f.scheme != "" && !slices.ContainsFunc(c.Schemes, func(s card.Scheme) bool { return s.Name == f.scheme }) {
		return nil, fault.New(fault.Usage, "The card has no scheme %q", f.scheme).WithHint("`a2adesk auth status` lists its schemes.")
	}

	for _, line := range f.headers {
		header, err := auth.Header(line)
		if err != nil {
			return nil, err
		}
		all = append(all, header)
	}

	key := f.schemeFor(c, card.APIKey, card.Token)
	token := f.schemeFor(c, card.Token)
	if place, name, named := strings.Cut(f.keyPlace, ":"); named {
		key = card.Scheme{Slot: card.Slot{In: card.Location(strings.ToLower(place)), Name: strings.TrimSpace(name)}}
	} else if f.keyPlace != "" {
		return nil, fault.New(fault.Usage, "--api-key-in is header:NAME, query:NAME or cookie:NAME")
	}

	if f.apiKey != "" {
		all = append(all, auth.Credential{Scheme: key.Name, Slot: key.Slot}.WithSecret(f.apiKey))
	}
	if f.bearer != "" {
		all = append(all, auth.Credential{Scheme: token.Name, Slot: token.Slot}.WithSecret(f.bearer))
	}

	if user, password, whole := strings.Cut(f.basic, ":"); whole {
		all = append(all, auth.Credential{Scheme: f.schemeFor(c, card.Basic).Name, Slot: card.BasicSlot, User: user}.WithSecret(password))
	} else if f.basic != "" {
		return nil, fault.New(fault.Usage, "--basic is USER:PASSWORD")
	}

	if f.variable != "" && f.command != "" {
		return nil, fault.New(fault.Usage, "A token comes from --token-env or --token-command, not both")
	}

	if f.variable+f.command != "" {
		token = f.schemeFor(c, card.Token, card.OAuth, card.APIKey)
		if f.keyPlace != "" && f.apiKey == "" {
			token = key
		}
		all = append(all, auth.Credential{Scheme: token.Name, Slot: token.Slot, Variable: strings.TrimPrefix(f.variable, "$"), Command: f.command})
	}

	return f.withOAuth(all, c)
}

func (f *signInFlags) withOAuth(all []auth.Credential, c *card.Card) ([]auth.Credential, error) {
	if f.oauth.ClientID == "" && f.clientSecret != "" {
		return nil, fault.New(fault.Usage, "A client's secret needs --client-id")
	}
	if f.oauth.ClientID == "" || c == nil && f.oauth.TokenURL+f.oauth.Discovery == "" {
		return all, nil
	}

	if f.signedIn == nil { // The flags are applied before and after the card is read, and the flow must run once.
		credential, err := f.oauthCredential(c)
		if err != nil {
			return nil, err
		}
		f.signedIn = &credential
	}

	return append(all, *f.signedIn), nil
}

// schemeFor returns the card's first scheme of the first kind that it has, or else the usual one.
func (f *signInFlags) schemeFor(c *card.Card, kinds ...card.SchemeKind) card.Scheme {
	for _, named := range []bool{true, false} {
		for _, kind := range kinds {
			for _, way := range auth.Ways(c) {
				if i := slices.IndexFunc(way.Schemes, func(s card.Scheme) bool { return s.Kind == kind && s.Name != "" && (!named || s.Name == f.scheme) }); i >= 0 {
					return way.Schemes[i]
				}
			}
		}
	}

	return auth.OwnSchemes[slices.IndexFunc(auth.OwnSchemes, func(s card.Scheme) bool { return s.Kind == kinds[0] })]
}

var flowNames = map[string]card.Grant{"code": card.AuthorizationCode, "device": card.DeviceCode, "client-credentials": card.ClientCredentials}

func (f *signInFlags) oauthCredential(c *card.Card) (auth.Credential, error) {
	settings := f.oauth
	grant := flowNames[f.flow]
	if grant == "" && f.flow != "" {
		return auth.Credential{}, fault.New(fault.Usage, "There is no flow %q", f.flow).WithHint("Use code, device or client-credentials.")
	}

	settings.Scopes = strings.Fields(strings.Join(settings.Scopes, " "))
	settings.Typed = settings.TokenURL+settings.Discovery != ""
	if settings.Typed {
		settings.Grant = cmp.Or(grant, map[bool]card.Grant{true: card.ClientCredentials, false: card.AuthorizationCode}[f.clientSecret != "" && settings.AuthURL == ""])
		if settings.Grant == card.DeviceCode {
			settings.AuthURL, settings.DeviceURL = "", settings.AuthURL
		}
		return auth.Credential{Slot: card.BearerSlot, OAuth: &settings}.WithSecret(f.clientSecret), nil
	}

	wanted := []card.Grant{grant}
	if grant == "" {
		wanted = slices.Concat(map[bool][]card.Grant{true: {card.ClientCredentials}}[f.clientSecret != ""], card.Grants)
	}

	for _, grant := range wanted {
		for _, way := range auth.Ways(c) {
			for _, scheme := range way.Schemes {
				i := slices.IndexFunc(scheme.Flows, func(flow card.Flow) bool { return flow.Grant == grant })
				if i < 0 || scheme.Name == "" || f.scheme != "" && scheme.Name != f.scheme {
					continue
				}

				scopes := settings.Scopes
				settings.Flow = scheme.Flows[i]
				if len(scopes) > 0 {
					settings.Scopes = scopes
				}

				return auth.Credential{Scheme: scheme.Name, Slot: card.BearerSlot, OAuth: &settings}.WithSecret(f.clientSecret), nil
			}
		}
	}

	return auth.Credential{}, fault.New(fault.Usage, "The card has no such OAuth flow; it offers %s", cmp.Or(human.Line(c.SignIn(), 300), "no sign-in")).WithHint("Give --issuer or --token-url.")
}
