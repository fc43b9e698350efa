package auth

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
)

// Way is one alternative for signing in: the schemes that it takes together.
type Way struct {
	Title   string
	Schemes []card.Scheme
	// Skills names those whose own requirement it is, if it is not the card's. It then adds to the credentials in use.
	Skills []string
}

// OwnSchemes are for an agent whose card declares nothing, is wrong, or cannot be had without signing in.
var OwnSchemes = []card.Scheme{
	{Summary: "Bearer token", Kind: card.Token, Slot: card.BearerSlot},
	{Summary: "API key", Kind: card.APIKey, Slot: card.KeySlot},
	{Summary: "Basic", Kind: card.Basic, Slot: card.BasicSlot},
	{Summary: "OAuth 2.0 or OpenID Connect", Kind: card.OAuth, Slot: card.BearerSlot, Flows: []card.Flow{
		{Grant: card.AuthorizationCode}, {Grant: card.DeviceCode}, {Grant: card.ClientCredentials},
	}},
}

// Ways lists a card's alternatives, then its skills', then those that need no card. The card may be nil.
func Ways(c *card.Card) (ways []Way) {
	add := func(way Way) {
		if len(way.Schemes) > 0 && !slices.ContainsFunc(ways, func(w Way) bool { return w.Title == way.Title }) && len(ways) < 60 {
			ways = append(ways, way)
		}
	}

	if c != nil {
		used := map[string]bool{}
		for _, requirement := range c.Ways() {
			add(wayOf(c, requirement, used))
		}

		for _, skill := range c.Skills {
			for _, requirement := range skill.Requirements {
				way := wayOf(c, requirement, used)
				widen(&way, ways)
				if i := slices.IndexFunc(ways, func(w Way) bool { return strings.HasSuffix(w.Title, way.Title) }); i < 0 {
					way.Title = human.Line(skill.Name, 40) + ": " + way.Title
					way.Skills = []string{skill.Name}
					add(way)
				} else if ways[i].Skills != nil {
					ways[i].Skills = append(ways[i].Skills, skill.Name)
				}
			}
		}

		for _, scheme := range c.Schemes {
			if !used[scheme.Name] {
				add(wayOf(c, card.Requirement{{Scheme: scheme.Name}}, used))
			}
		}
	}

	for _, scheme := range OwnSchemes {
		add(Way{Title: map[bool]string{true: "Another way: "}[len(ways) > 0 && ways[0].Schemes[0].Name != ""] + scheme.Summary, Schemes: []card.Scheme{scheme}})
	}

	return ways
}

// widen adds the card's scopes to a skill's, since one token has to serve both.
func widen(way *Way, others []Way) {
	for _, scheme := range way.Schemes {
		for _, other := range others {
			same := slices.IndexFunc(other.Schemes, func(s card.Scheme) bool { return s.Name == scheme.Name })
			for i := 0; same >= 0 && other.Skills == nil && i < len(scheme.Flows); i++ {
				scheme.Flows[i].Scopes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(scheme.Flows[i].Scopes, other.Schemes[same].Flows[i].Scopes))))
			}
		}
	}
}

// wayOf has each flow ask for the scopes that are required, if any are, rather than for all that there are.
func wayOf(c *card.Card, requirement card.Requirement, used map[string]bool) Way {
	way := Way{Title: c.Word(requirement)}
	for _, need := range requirement {
		scheme := c.Scheme(need.Scheme)
		scheme.Flows = slices.Clone(scheme.Flows)
		used[need.Scheme] = true

		for i := range scheme.Flows {
			flow := &scheme.Flows[i]
			if len(need.Scopes) > 0 {
				flow.Scopes = need.Scopes
			}
			if flow.TokenURL == "" && flow.Grant != card.ClientCredentials && !slices.Contains(flow.Scopes, "openid") && scheme.Summary == "OpenID Connect" {
				flow.Scopes = append([]string{"openid"}, flow.Scopes...)
			}
		}

		way.Schemes = append(way.Schemes, scheme)
	}

	return way
}
