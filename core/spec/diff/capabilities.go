package diff

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

func (s side) capabilities() place { return s.root.child("capabilities") }

func (c *comparison) capabilities() {
	old := c.before.capabilities()
	now := c.after.capabilities()
	modelled := []string{"extensions"}
	for _, each := range []struct {
		key, title    string
		before, after bool
	}{
		{"streaming", "streaming", c.before.Streaming, c.after.Streaming},
		{"pushNotifications", "push notifications", c.before.Push, c.after.Push},
		{"extendedAgentCard", "an extended card", c.before.Extended, c.after.Extended},
	} {
		modelled = append(modelled, each.key)
		switch {
		case each.before && !each.after:
			c.add(breaking, now.child(each.key).or(old.child(each.key)).at, "true", "false", "The agent no longer offers %s", each.title)
		case each.after && !each.before:
			c.add(harmless, now.child(each.key).at, "false", "true", "The agent now offers %s", each.title)
		}
	}

	isObject := func(p place) bool { return p.Value == nil || p.Kind() == jsondoc.Object }
	if isObject(old) && isObject(now) && !c.before.accounted[old.Value] && !c.after.accounted[now.Value] {
		c.members("", "capabilities", old, now, modelled)
	} else {
		c.values("", "capabilities", old, now)
	}
}

type extension struct {
	card.Extension
	entry place
}

func (s side) extensions() (byURI map[string]extension, uris []string) {
	list := s.capabilities().child("extensions")
	entries := map[string]place{}
	for _, entry := range list.entries() {
		entries[cmp.Or(entry.child("uri").Str(), entry.Str())] = entry
	}

	byURI = map[string]extension{}
	for _, each := range s.Extensions {
		earlier, repeated := byURI[each.URI]
		if !repeated {
			uris = append(uris, each.URI)
		}
		each.Required = each.Required || earlier.Required
		byURI[each.URI] = extension{each, place{nil, list.at}.or(entries[each.URI])}
	}

	return byURI, uris
}

func (c *comparison) extensions() {
	olds, oldURIs := c.before.extensions()
	nows, newURIs := c.after.extensions()
	for _, uri := range lacking(oldURIs, newURIs) {
		c.add(breaking, olds[uri].entry.at, uri, "", "The extension %s is gone", uri)
	}

	for _, uri := range newURIs {
		old, known := olds[uri]
		now := nows[uri]
		switch at := now.entry.child("required").at; {
		case now.Required && !old.Required:
			c.add(breaking, at, "", uri, "The extension %s is now required", uri)
		case !known:
			c.add(harmless, now.entry.at, "", uri, "The extension %s is new", uri)
		case old.Required && !now.Required:
			c.add(harmless, at, "true", "false", "The extension %s is no longer required", uri)
		}

		if known {
			c.rest("The extension "+uri, old.entry, now.entry, "uri", "required")
		}
	}
}

func (c *comparison) defaultModes() {
	old := c.before.root
	now := c.after.root
	c.modes("The default input mode", old.child("defaultInputModes"), now.child("defaultInputModes"), c.before.InputModes, c.after.InputModes)
	c.modes("The default output mode", old.child("defaultOutputModes"), now.child("defaultOutputModes"), c.before.OutputModes, c.after.OutputModes)
}

func (c *comparison) modes(what string, old, now place, before, after []string) {
	if slices.Equal(before, after) {
		return
	}

	list := func(modes []string) string { return strings.Join(modes[:min(len(modes), maxListed)], ", ") }
	for _, mode := range lackingModes(before, after) {
		kind, _, _ := strings.Cut(mode, "/")
		if slices.Contains(after, "*/*") || slices.Contains(after, kind+"/*") {
			c.add(harmless, now.at, list(before), list(after), "%s %s is now covered by a wildcard", what, mode)
		} else {
			c.add(breaking, old.at, list(before), list(after), "%s %s is gone", what, mode)
		}
	}

	for _, mode := range lackingModes(after, before) {
		c.add(harmless, now.at, list(before), list(after), "%s %s is new", what, mode)
	}
}

func lackingModes(modes, others []string) []string {
	modes = lacking(modes, others)
	return slices.DeleteFunc(modes[:min(len(modes), maxListed)], func(mode string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return card.SameMode(mode, other) })
	})
}
