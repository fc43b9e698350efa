package signin

import (
	"cmp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

// grantsByFlow maps the values of --flow.
var grantsByFlow = map[string]card.Grant{
	"code":               card.AuthorizationCode,
	"device":             card.DeviceCode,
	"client-credentials": card.ClientCredentials,
}

// oauthCredential returns the credential of --client-id. The card may be nil only if the flags name the provider.
func oauthCredential(f *Flags, c *card.Card) (auth.Credential, error) {
	grant, known := grantsByFlow[f.flow]
	if !known && f.flow != "" {
		return auth.Credential{}, fault.New(fault.Usage, "There is no flow %q", f.flow).
			WithHint("Use code, device or client-credentials.")
	}

	settings := f.oauth
	settings.Scopes = strings.Fields(strings.Join(settings.Scopes, " ")) // One --scope may hold several.
	credential := auth.Credential{Slot: card.BearerSlot, OAuth: &settings}

	if f.NamesProvider() {
		settings.UserProvided = true
		settings.Grant = cmp.Or(grant, defaultGrant(f))
		if settings.Grant == card.DeviceCode {
			settings.DeviceURL = settings.AuthURL
			settings.AuthURL = ""
		}

		return credential.WithSecret(f.clientSecret), nil
	}

	schemeName, flow, found := findFlow(c, f.scheme, acceptableGrants(f, grant))
	if !found {
		offered := cmp.Or(human.Line(c.DescribeSignIn(), 300), "no sign-in")
		return auth.Credential{}, fault.New(fault.Usage, "The card has no such OAuth flow; it offers %s", offered).
			WithHint("Give --issuer or --token-url.")
	}

	if len(settings.Scopes) > 0 {
		flow.Scopes = settings.Scopes
	}
	settings.Flow = flow
	credential.Scheme = schemeName

	return credential.WithSecret(f.clientSecret), nil
}

// defaultGrant returns the grant to use with a provider that the flags name, if there is no --flow.
func defaultGrant(f *Flags) card.Grant {
	if f.clientSecret != "" && f.oauth.AuthURL == "" {
		return card.ClientCredentials
	}

	return card.AuthorizationCode
}

// acceptableGrants returns the grants to look for in a card, best first. The chosen grant is that of --flow, or "".
func acceptableGrants(f *Flags, chosen card.Grant) []card.Grant {
	switch {
	case chosen != "":
		return []card.Grant{chosen}
	case f.clientSecret != "":
		return append([]card.Grant{card.ClientCredentials}, card.Grants...)
	default:
		return card.Grants
	}
}

// findFlow returns the card's flow for the first of the grants that it offers.
// If onlyScheme is set, other schemes are ignored.
func findFlow(c *card.Card, onlyScheme string, grants []card.Grant) (schemeName string, flow card.Flow, found bool) {
	schemes := declaredSchemes(c)

	for _, grant := range grants {
		for _, scheme := range schemes {
			if onlyScheme != "" && scheme.Name != onlyScheme {
				continue
			}

			for _, offered := range scheme.Flows {
				if offered.Grant == grant {
					return scheme.Name, offered, true
				}
			}
		}
	}

	return "", card.Flow{}, false
}
