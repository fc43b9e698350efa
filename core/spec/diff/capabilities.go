package diff

import (
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

var modelledCapabilities = []string{"extensions", "streaming", "pushNotifications", "extendedAgentCard"}

func (s side) capabilities() node { return s.root.child("capabilities") }

func (c *comparison) compareCapabilities() {
	oldNode := c.before.capabilities()
	newNode := c.after.capabilities()

	compareFlag := func(key, title string, before, after bool) {
		switch {
		case before && !after:
			pointer := newNode.child(key).or(oldNode.child(key)).pointer
			c.add(breaking(pointer, "true", "false"), "The agent no longer offers %s", title)
		case after && !before:
			c.add(compatible(newNode.child(key).pointer, "false", "true"), "The agent now offers %s", title)
		}
	}

	compareFlag("streaming", "streaming", c.before.Streaming, c.after.Streaming)
	compareFlag("pushNotifications", "push notifications", c.before.Push, c.after.Push)
	compareFlag("extendedAgentCard", "an extended card", c.before.Extended, c.after.Extended)

	if c.before.hasStandardCapabilities() && c.after.hasStandardCapabilities() {
		c.compareMembers("", "capabilities", oldNode, newNode, modelledCapabilities)
	} else {
		c.compareValues("", "capabilities", oldNode, newNode)
	}
}

// hasStandardCapabilities reports whether capabilities is an object or absent. Some cards list their skills there.
func (s side) hasStandardCapabilities() bool {
	value := s.capabilities().Value
	return (value == nil || value.Kind() == jsondoc.Object) && !s.modelled[value]
}

type extension struct {
	card.Extension
	entry node
}

// extensions returns the card's extensions, and their URIs in order. One that is listed twice is
// required if either entry says so.
func (s side) extensions() (byURI map[string]extension, uris []string) {
	list := s.capabilities().child("extensions")
	entries := map[string]node{}
	for _, entry := range list.entries() {
		uri := entry.child("uri").Str()
		if uri == "" {
			uri = entry.Str()
		}
		entries[uri] = entry
	}

	byURI = map[string]extension{}
	for _, ext := range s.Extensions {
		earlier, isRepeat := byURI[ext.URI]
		if !isRepeat {
			uris = append(uris, ext.URI)
		}
		if earlier.Required {
			ext.Required = true
		}

		entry, found := entries[ext.URI]
		if !found {
			entry = node{pointer: list.pointer}
		}
		byURI[ext.URI] = extension{Extension: ext, entry: entry}
	}

	return byURI, uris
}

func (c *comparison) compareExtensions() {
	oldExtensions, oldURIs := c.before.extensions()
	newExtensions, newURIs := c.after.extensions()

	for _, uri := range subtract(oldURIs, newURIs) {
		c.add(breaking(oldExtensions[uri].entry.pointer, uri, ""), "The extension %s is gone", uri)
	}

	for _, uri := range newURIs {
		before, existed := oldExtensions[uri]
		after := newExtensions[uri]
		requiredPointer := after.entry.child("required").pointer

		switch {
		case after.Required && !before.Required:
			c.add(breaking(requiredPointer, "", uri), "The extension %s is now required", uri)
		case !existed:
			c.add(compatible(after.entry.pointer, "", uri), "The extension %s is new", uri)
		case before.Required && !after.Required:
			c.add(compatible(requiredPointer, "true", "false"), "The extension %s is no longer required", uri)
		}

		if existed {
			c.compareUnmodelled("The extension "+uri, before.entry, after.entry, "uri", "required")
		}
	}
}
