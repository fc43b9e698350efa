package card

import (
	"cmp"
	"strings"

	"a2adesk/core/human"
	"a2adesk/core/jsondoc"
)

func (r *reader) security() {
	c := r.card
	for _, m := range r.typed(r.scopes, "securitySchemes", jsondoc.Object).Members() {
		c.Schemes = append(c.Schemes, Scheme{m.Key, describeScheme(place{Value: m.Value})})
	}
	// 0.1 and site agents only name their schemes.
	legacy := r.find(r.scopes, "authentication", func(*jsondoc.Value) bool { return true })
	names := append(legacy.list(), legacy.child("schemes").list()...)
	for _, name := range append(names, legacy.child("type").list()...) {
		if parsed, err := jsondoc.Parse(name); err == nil {
			name = cmp.Or(parsed.Get("scheme").Str(), parsed.Get("type").Str(), name)
		}
		if !strings.EqualFold(name, "none") && !strings.EqualFold(name, "public") {
			c.Schemes = append(c.Schemes, Scheme{name, schemeTitle(name)})
		}
	}
	for _, name := range []string{"securityRequirements", "security"} {
		for _, requirement := range r.typed(r.scopes, name, jsondoc.Array).Items() {
			var together []string
			for _, m := range cmp.Or(requirement.Get("schemes"), requirement).Members() {
				together = append(together, m.Key)
			}
			c.Requirements = append(c.Requirements, together)
		}
	}
}

func describeScheme(scheme place) string {
	kind := cmp.Or(scheme.child("type").Str(), scheme.Str())
	if members := scheme.Members(); kind == "" && len(members) == 1 { // 1.0 wraps each kind.
		kind, scheme = members[0].Key, place{Value: members[0].Value}
	}
	title := schemeTitle(cmp.Or(scheme.child("scheme").Str(), kind))
	if name := scheme.child("name").Str(); name != "" {
		return title + " in " + cmp.Or(scheme.child("location").Str(), scheme.child("in").Str(), "header") + " " + name
	}
	var flows []string
	for _, flow := range scheme.child("flows").Members() {
		flows = append(flows, strings.ToLower(human.Label(flow.Key)))
	}
	if len(flows) > 0 {
		return title + " (" + strings.Join(flows, ", ") + ")"
	}
	return title
}

func schemeTitle(kind string) string {
	folded := strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(kind))
	for _, known := range [][2]string{
		{"apikey", "API key"},
		{"bearer", "Bearer token"},
		{"basic", "Basic"},
		{"oauth", "OAuth 2.0"},
		{"openid", "OpenID Connect"},
		{"mtls", "Mutual TLS"},
		{"mutualtls", "Mutual TLS"},
	} {
		if strings.HasPrefix(folded, known[0]) {
			return known[1]
		}
	}
	return cmp.Or(kind, "Unnamed scheme")
}

// SignIn words the ways to sign in, such as "API key or OAuth 2.0". It is "" if the card has none.
func (c *Card) SignIn() string {
	summaries := map[string]string{}
	var ways []string
	for _, scheme := range c.Schemes {
		if summaries[scheme.Name] = scheme.Summary; len(c.Requirements) == 0 {
			ways = append(ways, scheme.Summary)
		}
	}
	for _, together := range c.Requirements {
		words := make([]string, len(together))
		for i, name := range together {
			words[i] = cmp.Or(summaries[name], name)
		}
		ways = append(ways, cmp.Or(strings.Join(words, " and "), "none"))
	}
	return human.Or(ways)
}
