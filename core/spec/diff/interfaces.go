package diff

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

func (c *comparison) interfaces() {
	before := c.before.Interfaces
	after := c.after.Interfaces
	earlier := len(c.changes)
	added := lacking(after, before)
	for _, old := range lacking(before, after) {
		i := successor(old, added)
		if i < 0 {
			c.add(breaking, c.before.interfaceAt(old).at, addressOf(old), "", "The interface %s is gone", old.Title())
			continue
		}

		now := added[i]
		switch at := c.after.interfaceAt(now).at; {
		case addressOf(old) != addressOf(now):
			c.add(breaking, at, addressOf(old), addressOf(now), "The interface %s has moved", old.Title())
		default:
			c.add(old.Dialect() != now.Dialect(), at, old.Version, now.Version, "The interface %s now speaks %s instead", old.Title(), now.Version)
		}

		added = slices.Delete(added, i, i+1)
	}

	for _, now := range added {
		c.add(harmless, c.after.interfaceAt(now).at, "", addressOf(now), "The interface %s is new", now.Title())
	}

	if kept, keptNow := lacking(before, lacking(before, after)), lacking(after, lacking(after, before)); !slices.Equal(kept, keptNow) {
		c.add(harmless, c.after.interfaceAt(keptNow[0]).at, titlesOf(kept), titlesOf(keptNow), "The interfaces are in another order of preference")
	}

	c.restOfInterfaces(len(c.changes) > earlier)
}

// successor finds the new interface that takes an old one's place: at another address, or else in another version.
func successor(old card.Interface, added []card.Interface) int {
	if i := slices.IndexFunc(added, func(now card.Interface) bool { return now.Binding == old.Binding && now.Dialect() == old.Dialect() }); i >= 0 {
		return i
	}
	return slices.IndexFunc(added, func(now card.Interface) bool { return now.Binding == old.Binding && addressOf(now) == addressOf(old) })
}

func addressOf(i card.Interface) string {
	if i.Tenant != "" {
		return i.URL + " (tenant " + i.Tenant + ")"
	}
	return i.URL
}

func titlesOf(interfaces []card.Interface) string {
	titles := make([]string, len(interfaces))
	for i, each := range interfaces {
		titles[i] = each.Title()
	}
	return strings.Join(titles, ", ")
}

// interfaceAt finds the entry that an interface is likeliest to have been read from.
func (s side) interfaceAt(i card.Interface) place {
	supported := s.root.child("supportedInterfaces")
	if supported.Len() == len(s.Interfaces) {
		return supported.entries()[slices.Index(s.Interfaces, i)]
	}

	best := s.root.child("url").or(supported)
	bestScore := 0
	if i == s.Interfaces[0] && supported.Value == nil {
		return best
	}

	for _, entry := range slices.Concat(supported.entries(), s.root.child("additionalInterfaces").entries()) {
		score := 0
		for _, m := range entry.Members() {
			if text := m.Value.Str(); text == i.URL || text == string(i.Binding) || text == i.Version {
				score++
			}
		}

		if score > bestScore && entry.child("url").Str() == i.URL {
			best = entry
			bestScore = score
		}
	}

	return best
}

// restOfInterfaces lists what the model drops: a patch number, an address that it overrides, and members of the agent's own.
func (c *comparison) restOfInterfaces(changed bool) {
	if !changed {
		c.spellings("", c.before.root, c.after.root, "url", "protocolVersion", "preferredTransport")
	}

	for _, i := range c.after.Interfaces {
		if slices.Contains(c.before.Interfaces, i) {
			what := "The interface " + i.Title()
			old := c.before.interfaceAt(i)
			now := c.after.interfaceAt(i)
			c.spellings(what, old, now, interfaceFields...)
			c.rest(what, old, now, interfaceFields...)
		}
	}
}

var interfaceFields = []string{"url", "transport", "protocolBinding", "protocolVersion", "tenant"}
