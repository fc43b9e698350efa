package cardedit

import (
	"cmp"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// In 1.0 each security scheme is wrapped in an object with one of these keys, which gives its kind.
const (
	apiKeyWrapper    = "apiKeySecurityScheme"
	httpWrapper      = "httpAuthSecurityScheme"
	oauthWrapper     = "oauth2SecurityScheme"
	openIDWrapper    = "openIdConnectSecurityScheme"
	mutualTLSWrapper = "mtlsSecurityScheme"
)

// convertScheme returns the 1.0 schemes that a scheme becomes, with their names. An OAuth scheme becomes one for
// each flow. old is nil for a scheme that the card only names.
func convertScheme(root *rewriter, scheme card.Scheme, old *jsondoc.Value) []jsondoc.Member {
	details := unwrapScheme(card.StandardScheme(old))

	flows := oauthFlows(scheme, details)
	if len(flows) == 0 {
		r := newSchemeRewriter(root, scheme, details)
		wrapper := convertSchemeWithoutFlows(r, scheme)
		return []jsondoc.Member{jsondoc.Pair(scheme.Name, buildScheme(r, wrapper, old))}
	}

	var schemes []jsondoc.Member
	for i, flow := range flows {
		r := newSchemeRewriter(root, scheme, details)
		grant := jsondoc.CamelCase(flow.Key)

		name := scheme.Name
		if i > 0 {
			name += "-" + grant
			r.note("1.0 has one flow in a scheme, so %s is now the scheme %s.", flow.Key, name)
		}

		r.keep("oauth2MetadataUrl", jsondoc.String)
		converted := convertFlow(r, scheme, grant, flow.Value)
		r.set("flows", r.FindStandard("flows"), objectWith(grant, converted))
		schemes = append(schemes, jsondoc.Pair(name, buildScheme(r, oauthWrapper, old)))
	}
	return schemes
}

// unwrapScheme returns the object that holds a scheme's fields: the one inside its wrapper, if it has a wrapper.
func unwrapScheme(scheme *jsondoc.Value) *jsondoc.Value {
	for _, member := range scheme.Members() {
		if member.Value.Kind() != jsondoc.Object {
			continue
		}

		hasWrapperName := strings.HasSuffix(jsondoc.CamelCase(member.Key), "SecurityScheme")
		isOnlyMember := scheme.Len() == 1 && member.Key != "flows"
		if hasWrapperName || isOnlyMember {
			return member.Value
		}
	}
	return scheme
}

// newSchemeRewriter begins a scheme, with the fields that all kinds share.
func newSchemeRewriter(root *rewriter, scheme card.Scheme, details *jsondoc.Value) *rewriter {
	r := root.child(details, "scheme", scheme.Name)
	r.remove(r.FindStandard("type"))
	r.setText("description", scheme.Description)
	return r
}

// buildScheme returns the new scheme in its wrapper.
func buildScheme(r *rewriter, wrapper string, old *jsondoc.Value) *jsondoc.Value {
	hadWrapper := old.Len() == 1 && old.Get(wrapper) != nil
	if !hadWrapper {
		r.note("its kind is now given by the key %s.", wrapper)
	}
	return objectWith(wrapper, r.build())
}

// convertSchemeWithoutFlows writes the fields of any kind of scheme but OAuth with flows, and returns its wrapper.
func convertSchemeWithoutFlows(r *rewriter, scheme card.Scheme) (wrapper string) {
	switch scheme.Kind {
	case card.APIKey:
		convertAPIKeyScheme(r, scheme)
		return apiKeyWrapper
	case card.MutualTLS:
		return mutualTLSWrapper
	case card.OAuth:
		convertOpenIDScheme(r, scheme)
		return openIDWrapper
	default:
		convertHTTPScheme(r, scheme)
		return httpWrapper
	}
}

func convertAPIKeyScheme(r *rewriter, scheme card.Scheme) {
	location := scheme.Slot.In
	if location != card.InQuery && location != card.InCookie {
		location = card.InHeader
	}

	locationAt := cmp.Or(r.FindStandard("location"), r.FindStandard("in"))
	r.set("location", locationAt, jsondoc.NewString(string(location)))

	name := jsondoc.NewString(scheme.Slot.Name)
	nameAt := r.FindStandard("name")
	if nameAt == "" {
		r.guess("name", nameAt, name, scheme.Slot.Name)
		return
	}
	r.set("name", nameAt, name)
}

func convertOpenIDScheme(r *rewriter, scheme card.Scheme) {
	from := cmp.Or(r.FindStandard("openIdConnectUrl"), r.FindStandard("openidConnectUrl"))
	r.setRequiredURL("openIdConnectUrl", from, discoveryURL(scheme), "/.well-known/openid-configuration")
	r.drop(r.FindStandard("flows"), "it has no flow that 1.0 knows")
}

func convertHTTPScheme(r *rewriter, scheme card.Scheme) {
	from := r.FindStandard("scheme")
	old := r.valueAt(from)

	switch {
	case old.Str() != "":
		r.set("scheme", from, old)
	case scheme.Kind == "":
		r.guess("scheme", from, jsondoc.NewString("Bearer"), "Bearer, since its kind is not known")
	default:
		r.set("scheme", from, jsondoc.NewString(scheme.Slot.Prefix))
	}

	r.keep("bearerFormat", jsondoc.String)
}
