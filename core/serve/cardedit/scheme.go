package cardedit

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// The keys under which 1.0 holds each kind of scheme.
const (
	apiKeyKind    = "apiKeySecurityScheme"
	httpKind      = "httpAuthSecurityScheme"
	oauthKind     = "oauth2SecurityScheme"
	openIDKind    = "openIdConnectSecurityScheme"
	mutualTLSKind = "mtlsSecurityScheme"
)

// scheme returns what a scheme becomes, by name. Written is nil for one that the card only names.
func (o *object) scheme(s card.Scheme, written *jsondoc.Value) (schemes []jsondoc.Member) {
	details := written
	for _, m := range written.Members() {
		if m.Value.Kind() == jsondoc.Object && (strings.HasSuffix(jsondoc.CamelCase(m.Key), "SecurityScheme") || written.Len() == 1 && m.Key != "flows") {
			details = m.Value
			break
		}
	}

	start := func() *object {
		inner := o.inner(details, "scheme", s.Name)
		inner.take(inner.Own("type"))
		inner.text("description", s.Description)
		return inner
	}

	finish := func(name, kind string, inner *object) {
		if written.Len() != 1 || written.Get(kind) == nil {
			inner.note("its kind is now said by the key %s.", kind)
		}
		schemes = append(schemes, jsondoc.Pair(name, wrapped(kind, inner.done())))
	}

	flows := flowsOf(s, details)
	if s.Kind != card.OAuth || flows == nil {
		inner := start()
		finish(s.Name, inner.plainScheme(s), inner)
		return schemes
	}

	for i, flow := range flows {
		inner := start()
		name := s.Name
		if i > 0 {
			name += "-" + jsondoc.CamelCase(flow.Key)
			inner.note("1.0 has one flow in a scheme, so %s is now the scheme %s.", flow.Key, name)
		}

		inner.ownText("oauth2MetadataUrl")
		inner.set("flows", inner.Own("flows"), wrapped(jsondoc.CamelCase(flow.Key), inner.flow(s, flow)))
		finish(name, oauthKind, inner)
	}

	return schemes
}

// plainScheme writes a scheme that has no flows, and returns its kind.
func (o *object) plainScheme(s card.Scheme) (kind string) {
	switch s.Kind {
	case card.APIKey:
		location := s.Slot.In
		if location != card.InQuery && location != card.InCookie {
			location = card.InHeader
		}

		o.set("location", cmp.Or(o.Own("location"), o.Own("in")), jsondoc.NewString(string(location)))
		if from := o.Own("name"); from == "" {
			o.guess("name", "", jsondoc.NewString(s.Slot.Name), s.Slot.Name)
		} else {
			o.set("name", from, jsondoc.NewString(s.Slot.Name))
		}

		return apiKeyKind
	case card.MutualTLS:
		return mutualTLSKind
	case card.OAuth:
		from := cmp.Or(o.Own("openIdConnectUrl"), o.Own("openidConnectUrl"))
		o.address("openIdConnectUrl", from, discoveryOf(s), "/.well-known/openid-configuration")
		o.drop(o.Own("flows"), "it has no flow that 1.0 knows")
		return openIDKind
	}

	if from := o.Own("scheme"); o.at(from).Str() != "" {
		o.set("scheme", from, o.at(from))
	} else if s.Kind == "" {
		o.guess("scheme", from, jsondoc.NewString("Bearer"), "Bearer, since its kind is not known")
	} else {
		o.set("scheme", from, jsondoc.NewString(s.Slot.Prefix))
	}

	o.ownText("bearerFormat")
	return httpKind
}

func discoveryOf(s card.Scheme) string {
	if len(s.Flows) == 0 {
		return ""
	}
	return s.Flows[0].Discovery
}

// flowAddresses lists the addresses that each flow requires.
var flowAddresses = map[string][]string{
	"authorizationCode": {"authorizationUrl", "tokenUrl"}, "clientCredentials": {"tokenUrl"}, "deviceCode": {"deviceAuthorizationUrl", "tokenUrl"},
	"implicit": {"authorizationUrl"}, "password": {"tokenUrl"},
}

// flowsOf returns the flows that 1.0 knows. It is nil for a scheme whose flows are to be discovered.
func flowsOf(s card.Scheme, details *jsondoc.Value) []jsondoc.Member {
	flows := slices.DeleteFunc(slices.Clone(details.Get("flows").Members()), func(m jsondoc.Member) bool {
		return flowAddresses[jsondoc.CamelCase(m.Key)] == nil || m.Value.Kind() != jsondoc.Object
	})
	switch {
	case len(flows) > 0:
		return flows
	case discoveryOf(s) != "" || strings.HasPrefix(s.Summary, "OpenID"):
		return nil
	}

	return []jsondoc.Member{jsondoc.Pair(string(card.ClientCredentials), nil)}
}

func (o *object) flow(s card.Scheme, written jsondoc.Member) *jsondoc.Value {
	grant := jsondoc.CamelCase(written.Key)
	if written.Value == nil {
		o.note("it names no flow, so %s was guessed.", grant)
	}

	var read card.Flow // The reader has made relative addresses whole.
	if i := slices.IndexFunc(s.Flows, func(f card.Flow) bool { return string(f.Grant) == grant }); i >= 0 {
		read = s.Flows[i]
	}

	whole := map[string]string{"authorizationUrl": read.AuthURL, "deviceAuthorizationUrl": read.DeviceURL, "tokenUrl": read.TokenURL}
	flow := o.inner(written.Value, o.kind, o.name)
	for _, name := range flowAddresses[grant] {
		flow.address(name, flow.Own(name), whole[name], "/oauth/"+strings.TrimSuffix(name, "Url"))
	}

	flow.ownText("refreshUrl")
	flow.ownFlag("pkceRequired")
	scopesAt := flow.Own("scopes")
	var scopes []jsondoc.Member

	for _, m := range flow.at(scopesAt).Members() {
		if flow.at(scopesAt).Get(m.Key) == m.Value { // Of a repeated key, the last counts.
			scopes = append(scopes, jsondoc.Pair(m.Key, jsondoc.NewString(m.Value.Str())))
		}
	}

	for i := 0; len(flow.at(scopesAt).Members()) == 0 && i < len(read.Scopes); i++ {
		scopes = append(scopes, jsondoc.Pair(read.Scopes[i], jsondoc.NewString("")))
	}

	flow.set("scopes", scopesAt, jsondoc.NewObject(scopes...))
	return flow.done()
}

// address writes a URL that is required: as it was read, or else as it was written, or else a placeholder with a path.
func (o *object) address(name, from, read, path string) {
	if known := cmp.Or(read, o.at(from).Str()); known != "" {
		o.set(name, from, jsondoc.NewString(known))
	} else {
		o.guess(name, from, jsondoc.NewString(placeholderOrigin+path), placeholderOrigin+path+" stands in for it")
	}
}
