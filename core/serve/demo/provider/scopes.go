package provider

import (
	"slices"
	"strings"
)

// Scope is a permission.
type Scope struct {
	Name string
	// Description is how the consent page puts it to the user.
	Description string
}

const openIDScope = "openid"

var standardScopes = []Scope{
	{openIDScope, "Know who you are"},
	{"profile", "See your name"},
	{"email", "See your email address"},
	{"offline_access", "Stay signed in"},
}

func (p *provider) knownScopes() []Scope {
	return slices.Concat(p.Scopes, standardScopes)
}

// parseScopes reads a request's scope parameter.
func (p *provider) parseScopes(parameter string) ([]Scope, *oauthError) {
	requested := strings.Fields(parameter)
	if len(selectScopes(p.Scopes, requested)) == 0 {
		requested = append(requested, p.Scopes[0].Name)
	}

	known := p.knownScopes()
	if names := scopeNames(known); !containsAll(names, requested) {
		return nil, newError("invalid_scope", "The scopes are "+strings.Join(names, ", ")+".")
	}

	return selectScopes(known, requested), nil
}

func selectScopes(scopes []Scope, names []string) []Scope {
	var selected []Scope
	for _, scope := range scopes {
		if slices.Contains(names, scope.Name) {
			selected = append(selected, scope)
		}
	}
	return selected
}

func containsAll(names, wanted []string) bool {
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return false
		}
	}
	return true
}

func scopeNames(scopes []Scope) []string {
	var names []string
	for _, scope := range scopes {
		names = append(names, scope.Name)
	}
	return names
}
