package card

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// SchemeKind is the kind of credential that a scheme takes. It is empty for an unknown scheme.
type SchemeKind string

// The kinds of scheme. Token is any HTTP scheme besides Basic, such as Bearer.
const (
	APIKey    SchemeKind = "apiKey"
	Token     SchemeKind = "token"
	Basic     SchemeKind = "basic"
	OAuth     SchemeKind = "oauth2"
	MutualTLS SchemeKind = "mutualTLS"
)

// Location is the part of a request that holds a credential.
type Location string

// The locations.
const (
	InHeader Location = "header"
	InQuery  Location = "query"
	InCookie Location = "cookie"
)

// Slot is where a credential goes.
type Slot struct {
	In   Location `json:"in"`
	Name string   `json:"name"`
	// Prefix goes before the credential, with a space, as "Bearer" does.
	Prefix string `json:"prefix,omitempty"`
}

// The usual slots, for when the card does not name one.
var (
	BearerSlot = Slot{In: InHeader, Name: "Authorization", Prefix: "Bearer"}
	BasicSlot  = Slot{In: InHeader, Name: "Authorization", Prefix: "Basic"}
	KeySlot    = Slot{In: InHeader, Name: "X-API-Key"}
)

// Grant is an OAuth flow, by its name in a card.
type Grant string

// The supported flows.
const (
	AuthorizationCode Grant = "authorizationCode"
	ClientCredentials Grant = "clientCredentials"
	DeviceCode        Grant = "deviceCode"
)

// Grants lists the supported flows, the most common first.
var Grants = []Grant{AuthorizationCode, DeviceCode, ClientCredentials}

// Title returns the flow's everyday name.
func (g Grant) Title() string { return strings.ToLower(human.Label(string(g))) }

// Flow is one way to get a token. Its addresses are empty if they are to be discovered.
type Flow struct {
	Grant      Grant    `json:"grant"`
	AuthURL    string   `json:"authorizationUrl,omitempty"`
	DeviceURL  string   `json:"deviceAuthorizationUrl,omitempty"`
	TokenURL   string   `json:"tokenUrl,omitempty"`
	RefreshURL string   `json:"refreshUrl,omitempty"`
	Discovery  string   `json:"discoveryUrl,omitempty"`
	Scopes     []string `json:"scopes,omitempty"`
}

// Scheme is a way to sign in.
type Scheme struct {
	Name        string
	Description string
	// Summary says what it takes, such as "API key in header X-Key".
	Summary string
	Kind    SchemeKind
	Slot    Slot
	// Flows are those of its OAuth flows that we support.
	Flows []Flow
}

// schemeTypes maps the start of a normalized type name to its kind and title.
var schemeTypes = []struct {
	prefix string
	kind   SchemeKind
	title  string
}{
	{"apikey", APIKey, "API key"},
	{"bearer", Token, "Bearer token"},
	{"jwt", Token, "Bearer token"},
	{"basic", Basic, "Basic"},
	{"oauth", OAuth, "OAuth 2.0"},
	{"openid", OAuth, "OpenID Connect"},
	{"mtls", MutualTLS, "Mutual TLS"},
	{"mutualtls", MutualTLS, "Mutual TLS"},
}

var nameSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// parseSchemeType reads a scheme's type in any of its spellings.
func parseSchemeType(typeName string) (kind SchemeKind, title string) {
	if typeName == "" {
		return "", "Unnamed scheme"
	}

	normalized := nameSeparators.Replace(strings.ToLower(typeName))
	for _, known := range schemeTypes {
		if strings.HasPrefix(normalized, known.prefix) {
			return known.kind, known.title
		}
	}
	return "", typeName
}

// parseScheme reads a scheme's definition. It resolves relative URLs against cardURL, which may be nil.
func parseScheme(name, typeName string, definition *jsondoc.Value, cardURL *url.URL) Scheme {
	typeName, definition = unwrapScheme(typeName, definition)
	fields := node{Value: definition}

	httpScheme := fields.child("scheme").Str()
	if httpScheme != "" {
		typeName = httpScheme
	}

	s := Scheme{Name: name, Description: fields.child("description").text(), Slot: BearerSlot}
	s.Kind, s.Summary = parseSchemeType(typeName)

	switch {
	case httpScheme != "" && s.Kind != Basic && s.Kind != Token:
		s.Kind = Token
		s.Slot.Prefix = httpScheme
	case s.Kind == Basic:
		s.Slot = BasicSlot
	case s.Kind == APIKey:
		s.readKeySlot(fields)
	case s.Kind == OAuth:
		s.readFlows(fields, cardURL)
	}

	return s
}

// unwrapScheme removes the wrapper that names a scheme's type in 1.0. The wrapper wins over a type field,
// which a card for both versions may also have.
func unwrapScheme(typeName string, definition *jsondoc.Value) (string, *jsondoc.Value) {
	isOnlyMember := typeName == "" && definition.Len() == 1
	for _, m := range definition.Members() {
		if m.Value.Kind() != jsondoc.Object {
			continue
		}
		if isOnlyMember || strings.HasSuffix(jsondoc.CamelCase(m.Key), "SecurityScheme") {
			return m.Key, m.Value
		}
	}
	return typeName, definition
}

func (s *Scheme) readKeySlot(fields node) {
	location := cmp.Or(fields.child("location").Str(), fields.child("in").Str(), string(InHeader))
	s.Slot = Slot{In: Location(strings.ToLower(location)), Name: KeySlot.Name}

	for _, key := range []string{"name", "apiKeyHeader", "header", "headerName"} {
		if name := fields.child(key).Str(); name != "" {
			s.Slot.Name = name
			s.Summary += " in " + string(s.Slot.In) + " " + name
			return
		}
	}
}

func (s *Scheme) readFlows(fields node, cardURL *url.URL) {
	discovery := findURL(fields, cardURL, "openIdConnectUrl", "openidConnectUrl", "oauth2MetadataUrl", "credentials")

	flows := fields.child("flows").Members()
	if len(flows) == 0 {
		for _, grant := range Grants {
			s.Flows = append(s.Flows, Flow{Grant: grant, Discovery: discovery})
		}
		return
	}

	var titles []string
	for _, m := range flows {
		grant := Grant(jsondoc.CamelCase(m.Key))
		titles = append(titles, grant.Title())
		if !slices.Contains(Grants, grant) {
			continue
		}

		flow := node{Value: m.Value}
		scopes := flow.child("scopes") // A list of names, or a map from names to descriptions.
		s.Flows = append(s.Flows, Flow{
			Grant:      grant,
			AuthURL:    findURL(flow, cardURL, "authorizationUrl"),
			DeviceURL:  findURL(flow, cardURL, "deviceAuthorizationUrl"),
			TokenURL:   findURL(flow, cardURL, "tokenUrl"),
			RefreshURL: findURL(flow, cardURL, "refreshUrl"),
			Discovery:  discovery,
			Scopes:     append(scopes.list(), scopes.Keys()...),
		})
	}

	s.Summary += " (" + strings.Join(titles, ", ") + ")"
}

// findURL returns the first usable URL among the named fields, or "".
func findURL(fields node, cardURL *url.URL, names ...string) string {
	for _, name := range names {
		text := fields.child(name).text()
		if strings.HasPrefix(text, "/") && cardURL != nil { // OpenAPI allows a relative URL.
			return cardURL.Scheme + "://" + cardURL.Host + text
		}
		if strings.Contains(text, "://") && !strings.ContainsAny(text, " {") {
			return text
		}
	}
	return ""
}
