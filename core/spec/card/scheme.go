package card

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// SchemeKind is what a scheme takes. It is empty for one that is not known.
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
	// Prefix goes before it, with a space, as "Bearer" does.
	Prefix string `json:"prefix,omitempty"`
}

// The slots that need no card.
var (
	BearerSlot = Slot{InHeader, "Authorization", "Bearer"}
	BasicSlot  = Slot{InHeader, "Authorization", "Basic"}
	KeySlot    = Slot{In: InHeader, Name: "X-API-Key"}
)

// Grant is an OAuth flow, by its name in a card.
type Grant string

// The flows that can be carried out.
const (
	AuthorizationCode Grant = "authorizationCode"
	ClientCredentials Grant = "clientCredentials"
	DeviceCode        Grant = "deviceCode"
)

// Grants lists them, the most usual first.
var Grants = []Grant{AuthorizationCode, DeviceCode, ClientCredentials}

// Title is the flow's everyday name.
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
	Name, Description string
	// Summary says what it takes, such as "API key in header X-Key".
	Summary string
	Kind    SchemeKind
	Slot    Slot
	// Flows are those of its OAuth flows that can be carried out.
	Flows []Flow
}

// kindOf reads a kind in any of its spellings, with what to call it.
func kindOf(spelt string) (kind SchemeKind, title string) {
	folded := strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(spelt))
	for _, known := range []struct {
		start string
		kind  SchemeKind
		title string
	}{
		{"apikey", APIKey, "API key"},
		{"bearer", Token, "Bearer token"},
		{"jwt", Token, "Bearer token"},
		{"basic", Basic, "Basic"},
		{"oauth", OAuth, "OAuth 2.0"},
		{"openid", OAuth, "OpenID Connect"},
		{"mtls", MutualTLS, "Mutual TLS"},
		{"mutualtls", MutualTLS, "Mutual TLS"},
	} {
		if strings.HasPrefix(folded, known.start) {
			return known.kind, known.title
		}
	}

	return "", cmp.Or(spelt, "Unnamed scheme")
}

func (r *reader) scheme(name, spelt string, at place) Scheme {
	// 1.0 wraps each kind, and a card for both versions may also spell it out.
	if i := slices.IndexFunc(at.Members(), func(m jsondoc.Member) bool {
		return m.Value.Kind() == jsondoc.Object && (strings.HasSuffix(jsondoc.CamelCase(m.Key), "SecurityScheme") || spelt == "" && at.Len() == 1)
	}); i >= 0 {
		spelt = at.Members()[i].Key
		at = place{Value: at.Members()[i].Value}
	}

	httpScheme := at.child("scheme").Str()
	s := Scheme{Name: name, Description: at.child("description").text(), Slot: BearerSlot}
	s.Kind, s.Summary = kindOf(cmp.Or(httpScheme, spelt))

	switch {
	case httpScheme != "" && s.Kind != Basic && s.Kind != Token:
		s.Kind = Token
		s.Slot.Prefix = httpScheme
	case s.Kind == Basic:
		s.Slot = BasicSlot
	case s.Kind == APIKey:
		named := cmp.Or(at.child("name").Str(), at.child("apiKeyHeader").Str(), at.child("header").Str(), at.child("headerName").Str())
		s.Slot = Slot{In: Location(strings.ToLower(cmp.Or(at.child("location").Str(), at.child("in").Str(), "header"))), Name: cmp.Or(named, KeySlot.Name)}
		if named != "" {
			s.Summary += " in " + string(s.Slot.In) + " " + named
		}
	case s.Kind == OAuth:
		r.flows(&s, at)
	}

	return s
}

func (r *reader) flows(s *Scheme, at place) {
	address := func(p place, names ...string) string {
		for _, name := range names {
			if text := p.child(name).text(); strings.HasPrefix(text, "/") && r.from != nil { // OpenAPI allows a relative one.
				return r.from.Scheme + "://" + r.from.Host + text
			} else if strings.Contains(text, "://") && !strings.ContainsAny(text, " {") {
				return text
			}
		}
		return ""
	}

	discovery := address(at, "openIdConnectUrl", "openidConnectUrl", "oauth2MetadataUrl", "credentials")
	var titles []string
	for _, m := range at.child("flows").Members() {
		flow := place{Value: m.Value}
		grant := Grant(jsondoc.CamelCase(m.Key))
		titles = append(titles, grant.Title())
		if !slices.Contains(Grants, grant) {
			continue
		}

		s.Flows = append(s.Flows, Flow{
			Grant: grant, AuthURL: address(flow, "authorizationUrl"), DeviceURL: address(flow, "deviceAuthorizationUrl"),
			TokenURL: address(flow, "tokenUrl"), RefreshURL: address(flow, "refreshUrl"), Discovery: discovery, Scopes: flow.child("scopes").list(),
		})

		for _, scope := range flow.child("scopes").Members() {
			s.Flows[len(s.Flows)-1].Scopes = append(s.Flows[len(s.Flows)-1].Scopes, scope.Key)
		}
	}

	if titles != nil {
		s.Summary += " (" + strings.Join(titles, ", ") + ")"
		return
	}

	for _, grant := range Grants {
		s.Flows = append(s.Flows, Flow{Grant: grant, Discovery: discovery})
	}
}
