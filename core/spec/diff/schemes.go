package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// move is a change to a scheme that makes a caller's credentials useless.
type move struct{ words, key, before, after string }

func slotOf(s card.Scheme) string {
	return strings.TrimSpace(string(s.Slot.In) + " " + s.Slot.Name + " " + s.Slot.Prefix)
}

// movesOf says how callers of one scheme would fail with another.
func movesOf(old, now card.Scheme) (moves []move) {
	switch {
	case old.Kind != now.Kind || old.Kind == "" && old.Summary != now.Summary:
		return []move{{"is of another kind", "type", old.Summary, now.Summary}}
	case !strings.EqualFold(slotOf(old), slotOf(now)) || old.Slot.In != card.InHeader && old.Slot != now.Slot:
		return []move{{"takes its credential in another place", "name", slotOf(old), slotOf(now)}}
	}

	for _, flow := range old.Flows {
		i := slices.IndexFunc(now.Flows, func(f card.Flow) bool { return f.Grant == flow.Grant })
		if i < 0 {
			moves = append(moves, move{"no longer has the " + flow.Grant.Title() + " flow", string(flow.Grant), old.Summary, now.Summary})
			continue
		}

		for _, m := range []move{
			{"token endpoint", "tokenUrl", flow.TokenURL, now.Flows[i].TokenURL},
			{"authorization endpoint", "authorizationUrl", flow.AuthURL, now.Flows[i].AuthURL},
			{"device endpoint", "deviceAuthorizationUrl", flow.DeviceURL, now.Flows[i].DeviceURL},
			{"refresh endpoint", "refreshUrl", flow.RefreshURL, now.Flows[i].RefreshURL},
			{"discovery document", "openIdConnectUrl", flow.Discovery, now.Flows[i].Discovery},
		} {
			m.words = "has moved its " + m.words
			if m.before != "" && m.before != m.after && !slices.Contains(moves, m) {
				moves = append(moves, m)
			}
		}
	}

	return moves
}

// schemeAt finds a scheme, inside the wrapper that 1.0 gives it.
func (s side) schemeAt(name string) place {
	schemes := s.root.child("securitySchemes")
	scheme := schemes.child(name)
	for _, entry := range scheme.entries() {
		if entry.Kind() == jsondoc.Object && strings.HasSuffix(jsondoc.CamelCase(entry.at), "SecurityScheme") {
			return entry
		}
	}
	return scheme.or(place{nil, schemes.or(s.root.child("authentication")).at})
}

func (c *comparison) security() {
	for _, old := range c.before.Schemes {
		was := c.before.schemeAt(old.Name)
		what := "The sign-in scheme " + quoted(old.Name)
		now, kept := c.after.schemes[old.Name]
		if !kept { // The ways to sign in tell whether anyone needed it.
			c.add(harmless, was.at, old.Summary, "", "%s is gone", what)
			continue
		}

		is := c.after.schemeAt(old.Name)
		moves := movesOf(old, now)
		for _, m := range moves {
			c.add(breaking, m.within(is).or(m.within(was)).at, m.before, m.after, "%s %s", what, m.words)
			for _, flow := range is.child("flows").entries() {
				c.reported[flow.child(m.key).at] = flow.child(m.key).Text() == m.after
			}
		}

		if old.Kind == now.Kind {
			c.spellings(what, was, is, "type")
			c.rest(what, was, is, "type", "in", "location", "scheme")
		}
	}

	for _, now := range c.after.Schemes {
		if _, known := c.before.schemes[now.Name]; !known {
			c.add(harmless, c.after.schemeAt(now.Name).at, "", now.Summary, "The sign-in scheme %s is new", quoted(now.Name))
		}
	}

	c.ways("The agent", c.before.root, c.after.root, c.before.Ways(), c.after.Ways())
}

// within finds what moved in a scheme or in one of its flows.
func (m move) within(scheme place) place {
	flows := scheme.child("flows")
	found := scheme.child(m.key).or(flows.child(m.key))
	for _, flow := range flows.entries() {
		if address := flow.child(m.key); address.Str() == m.after {
			return found.or(address)
		}
	}
	return found
}
