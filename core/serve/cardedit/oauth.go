package cardedit

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// requiredFlowURLs lists the OAuth flows of 1.0, each with the URLs that it requires.
var requiredFlowURLs = map[string][]string{
	"authorizationCode": {"authorizationUrl", "tokenUrl"},
	"clientCredentials": {"tokenUrl"},
	"deviceCode":        {"deviceAuthorizationUrl", "tokenUrl"},
	"implicit":          {"authorizationUrl"},
	"password":          {"tokenUrl"},
}

// oauthFlows returns those of a scheme's flows that 1.0 has. It returns nil for a scheme that is not OAuth, or whose
// flows come from OpenID discovery. For any other scheme without flows, it returns a guessed one with a nil value.
func oauthFlows(scheme card.Scheme, details *jsondoc.Value) []jsondoc.Member {
	if scheme.Kind != card.OAuth {
		return nil
	}

	var flows []jsondoc.Member
	for _, flow := range details.Get("flows").Members() {
		_, isKnown := requiredFlowURLs[jsondoc.CamelCase(flow.Key)]
		if isKnown && flow.Value.Kind() == jsondoc.Object {
			flows = append(flows, flow)
		}
	}
	if len(flows) > 0 {
		return flows
	}

	if discoveryURL(scheme) != "" || strings.HasPrefix(scheme.Summary, "OpenID") {
		return nil
	}
	return []jsondoc.Member{jsondoc.Pair(string(card.ClientCredentials), nil)}
}

func discoveryURL(scheme card.Scheme) string {
	if len(scheme.Flows) == 0 {
		return ""
	}
	return scheme.Flows[0].Discovery
}

// convertFlow returns one flow of a scheme. old is nil for a flow that was guessed.
func convertFlow(parent *rewriter, scheme card.Scheme, grant string, old *jsondoc.Value) *jsondoc.Value {
	if old == nil {
		parent.note("it names no flow, so %s was guessed.", grant)
	}

	// The parsed URLs are preferred, because package card has resolved the relative ones.
	parsed := findFlow(scheme, grant)
	parsedURLs := map[string]string{
		"authorizationUrl":       parsed.AuthURL,
		"deviceAuthorizationUrl": parsed.DeviceURL,
		"tokenUrl":               parsed.TokenURL,
	}

	r := parent.child(old, parent.kind, parent.name)
	for _, name := range requiredFlowURLs[grant] {
		placeholderPath := "/oauth/" + strings.TrimSuffix(name, "Url")
		r.setRequiredURL(name, r.FindStandard(name), parsedURLs[name], placeholderPath)
	}

	r.keep("refreshUrl", jsondoc.String)
	r.keepFlag("pkceRequired")

	scopesAt := r.FindStandard("scopes")
	r.set("scopes", scopesAt, convertScopes(r.valueAt(scopesAt), parsed.Scopes))
	return r.build()
}

// findFlow returns the zero Flow if the scheme has none with that grant.
func findFlow(scheme card.Scheme, grant string) card.Flow {
	for _, flow := range scheme.Flows {
		if string(flow.Grant) == grant {
			return flow
		}
	}
	return card.Flow{}
}

// convertScopes returns an object from each scope to its description. If old is not such an object, it uses the
// parsed scopes, with empty descriptions.
func convertScopes(old *jsondoc.Value, parsed []string) *jsondoc.Value {
	var scopes []jsondoc.Member
	if len(old.Members()) == 0 {
		for _, name := range parsed {
			scopes = append(scopes, jsondoc.Pair(name, jsondoc.NewString("")))
		}
		return jsondoc.NewObject(scopes...)
	}

	for _, scope := range old.Members() {
		if !isOverridden(old, scope) {
			scopes = append(scopes, jsondoc.Pair(scope.Key, jsondoc.NewString(scope.Value.Str())))
		}
	}
	return jsondoc.NewObject(scopes...)
}
