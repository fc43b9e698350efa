package diff

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

var modelledInterfaceFields = []string{"url", "transport", "protocolBinding", "protocolVersion", "tenant"}

func (c *comparison) compareInterfaces() {
	for _, key := range []string{"supportedInterfaces", "additionalInterfaces"} {
		if c.giveUpOnLongList("The agent", "its interfaces", c.before.root.child(key), c.after.root.child(key)) {
			return
		}
	}

	changeCount := len(c.changes)
	removed := subtract(c.before.Interfaces, c.after.Interfaces)
	added := subtract(c.after.Interfaces, c.before.Interfaces)
	oldOrder := subtract(c.before.Interfaces, removed)
	newOrder := subtract(c.after.Interfaces, added)

	for _, old := range removed {
		i := successorIndex(old, added)
		if i < 0 {
			pointer := c.before.interfaceNode(old).pointer
			c.add(breaking(pointer, addressOf(old), ""), "The interface %s is gone", old.Title())
			continue
		}

		c.addReplacedInterface(old, added[i])
		added = slices.Delete(added, i, i+1)
	}

	for _, iface := range added {
		pointer := c.after.interfaceNode(iface).pointer
		c.add(compatible(pointer, "", addressOf(iface)), "The interface %s is new", iface.Title())
	}

	if !slices.Equal(oldOrder, newOrder) {
		pointer := c.after.interfaceNode(newOrder[0]).pointer
		change := compatible(pointer, joinTitles(oldOrder), joinTitles(newOrder))
		c.add(change, "The interfaces are in another order of preference")
	}

	// The model drops some details, such as a patch number or an address that it overrides.
	if len(c.changes) == changeCount {
		c.compareSpellings("", c.before.root, c.after.root, "url", "protocolVersion", "preferredTransport")
	}
	c.compareKeptInterfaces()
}

func (c *comparison) addReplacedInterface(before, after card.Interface) {
	pointer := c.after.interfaceNode(after).pointer
	if addressOf(before) != addressOf(after) {
		c.add(breaking(pointer, addressOf(before), addressOf(after)), "The interface %s has moved", before.Title())
		return
	}

	change := Change{
		Pointer:  pointer,
		Breaking: before.Dialect() != after.Dialect(),
		Before:   before.Version,
		After:    after.Version,
	}
	c.add(change, "The interface %s now speaks %s instead", before.Title(), after.Version)
}

// compareKeptInterfaces compares the raw JSON of the interfaces that both cards have.
func (c *comparison) compareKeptInterfaces() {
	for _, iface := range c.after.Interfaces {
		if !slices.Contains(c.before.Interfaces, iface) {
			continue
		}

		subject := "The interface " + iface.Title()
		oldNode := c.before.interfaceNode(iface)
		newNode := c.after.interfaceNode(iface)
		c.compareSpellings(subject, oldNode, newNode, modelledInterfaceFields...)
		c.compareUnmodelled(subject, oldNode, newNode, modelledInterfaceFields...)
	}
}

// successorIndex finds the added interface that replaces an old one, or returns -1. It has the same
// binding, and either the same dialect or else the same address.
func successorIndex(old card.Interface, added []card.Interface) int {
	moved := slices.IndexFunc(added, func(iface card.Interface) bool {
		return iface.Binding == old.Binding && iface.Dialect() == old.Dialect()
	})
	if moved >= 0 {
		return moved
	}

	return slices.IndexFunc(added, func(iface card.Interface) bool {
		return iface.Binding == old.Binding && addressOf(iface) == addressOf(old)
	})
}

func addressOf(iface card.Interface) string {
	if iface.Tenant != "" {
		return iface.URL + " (tenant " + iface.Tenant + ")"
	}
	return iface.URL
}

func joinTitles(interfaces []card.Interface) string {
	titles := make([]string, len(interfaces))
	for i, iface := range interfaces {
		titles[i] = iface.Title()
	}
	return strings.Join(titles, ", ")
}

// interfaceNode finds the entry that an interface was most likely read from.
func (s side) interfaceNode(iface card.Interface) node {
	supported := s.root.child("supportedInterfaces")
	if supported.Len() == len(s.Interfaces) {
		return supported.entries()[slices.Index(s.Interfaces, iface)]
	}

	best := s.root.child("url").or(supported)
	if iface == s.Interfaces[0] && supported.Value == nil {
		return best
	}

	bestScore := 0
	additional := s.root.child("additionalInterfaces")
	for _, entry := range slices.Concat(supported.entries(), additional.entries()) {
		if score := countMatchingMembers(entry, iface); score > bestScore && entry.child("url").Str() == iface.URL {
			best = entry
			bestScore = score
		}
	}

	return best
}

func countMatchingMembers(entry node, iface card.Interface) int {
	count := 0
	for _, m := range entry.Members() {
		if text := m.Value.Str(); text == iface.URL || text == string(iface.Binding) || text == iface.Version {
			count++
		}
	}
	return count
}
