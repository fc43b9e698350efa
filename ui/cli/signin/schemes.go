package signin

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

// directCredentials returns the credentials that need no OAuth flow, each placed as the card says.
// The card may be nil.
func directCredentials(f *Flags, c *card.Card) ([]auth.Credential, error) {
	if c != nil && f.scheme != "" && !hasScheme(c, f.scheme) {
		return nil, fault.New(fault.Usage, "The card has no scheme %q", f.scheme).
			WithHint("`a2adesk auth status` lists its schemes.")
	}

	var credentials []auth.Credential
	for _, line := range f.headers {
		header, err := auth.ParseHeader(line)
		if err != nil {
			return nil, err
		}
		credentials = append(credentials, header)
	}

	keyScheme, err := apiKeyScheme(f, c)
	if err != nil {
		return nil, err
	}
	if f.apiKey != "" {
		credentials = append(credentials, credentialFor(keyScheme).WithSecret(f.apiKey))
	}

	if f.bearer != "" {
		scheme := chooseScheme(c, f.scheme, card.Token)
		credentials = append(credentials, credentialFor(scheme).WithSecret(f.bearer))
	}

	if f.basic != "" {
		basic, err := basicCredential(f, c)
		if err != nil {
			return nil, err
		}
		credentials = append(credentials, basic)
	}

	if f.hasTokenSource() {
		token, err := tokenSourceCredential(f, c, keyScheme)
		if err != nil {
			return nil, err
		}
		credentials = append(credentials, token)
	}

	if f.usesAWS() {
		return withAWSCredential(f, c, credentials)
	}

	return credentials, nil
}

func hasScheme(c *card.Card, name string) bool {
	return slices.ContainsFunc(c.Schemes, func(s card.Scheme) bool { return s.Name == name })
}

func credentialFor(scheme card.Scheme) auth.Credential {
	return auth.Credential{Scheme: scheme.Name, Slot: scheme.Slot}
}

// apiKeyScheme returns where an API key goes: where --api-key-in says, or else where the card does.
func apiKeyScheme(f *Flags, c *card.Card) (card.Scheme, error) {
	if f.apiKeyIn == "" {
		return chooseScheme(c, f.scheme, card.APIKey, card.Token), nil
	}

	location, name, found := strings.Cut(f.apiKeyIn, ":")
	if !found {
		return card.Scheme{}, fault.New(fault.Usage, "--api-key-in is header:NAME, query:NAME or cookie:NAME")
	}

	slot := card.Slot{In: card.Location(strings.ToLower(location)), Name: strings.TrimSpace(name)}
	return card.Scheme{Slot: slot}, nil
}

func basicCredential(f *Flags, c *card.Card) (auth.Credential, error) {
	user, password, found := strings.Cut(f.basic, ":")
	if !found {
		return auth.Credential{}, fault.New(fault.Usage, "--basic is USER:PASSWORD")
	}

	scheme := chooseScheme(c, f.scheme, card.Basic)
	credential := auth.Credential{Scheme: scheme.Name, Slot: card.BasicSlot, User: user}

	return credential.WithSecret(password), nil
}

// tokenSourceCredential returns the credential of --token-env or --token-command.
func tokenSourceCredential(f *Flags, c *card.Card, keyScheme card.Scheme) (auth.Credential, error) {
	if f.tokenEnv != "" && f.tokenCommand != "" {
		return auth.Credential{}, fault.New(fault.Usage, "A token comes from --token-env or --token-command, not both")
	}

	// With no --api-key, --api-key-in says where the token goes.
	scheme := chooseScheme(c, f.scheme, card.Token, card.OAuth, card.APIKey)
	if f.apiKeyIn != "" && f.apiKey == "" {
		scheme = keyScheme
	}

	credential := credentialFor(scheme)
	credential.Variable = strings.TrimPrefix(f.tokenEnv, "$")
	credential.Command = f.tokenCommand

	return credential, nil
}

// chooseScheme returns the card's scheme with the preferred name, if that is of one of the kinds. Otherwise it returns
// the card's first scheme of the first kind that it has, or else the standard scheme of the first kind.
func chooseScheme(c *card.Card, preferredName string, kinds ...card.SchemeKind) card.Scheme {
	declared := declaredSchemes(c)

	var candidates []card.Scheme
	for _, kind := range kinds {
		for _, scheme := range declared {
			if scheme.Kind == kind {
				candidates = append(candidates, scheme)
			}
		}
	}

	for _, scheme := range candidates {
		if scheme.Name == preferredName {
			return scheme
		}
	}
	if len(candidates) > 0 {
		return candidates[0]
	}

	standard := slices.IndexFunc(auth.FallbackSchemes, func(s card.Scheme) bool { return s.Kind == kinds[0] })
	return auth.FallbackSchemes[standard]
}

// declaredSchemes returns the card's own schemes, in the order in which it offers them. The card may be nil.
func declaredSchemes(c *card.Card) []card.Scheme {
	var schemes []card.Scheme
	for _, way := range auth.SignInMethods(c) {
		for _, scheme := range way.Schemes {
			if scheme.Name != "" {
				schemes = append(schemes, scheme)
			}
		}
	}

	return schemes
}
