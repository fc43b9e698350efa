package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// modelledFields are the card's that are compared by what they mean, or not at all.
var modelledFields = []string{
	"name", "description", "version", "documentationUrl", "defaultInputModes", "defaultOutputModes", "signatures",
	"url", "protocolVersion", "preferredTransport", "additionalInterfaces", "supportedInterfaces",
	"capabilities", "supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard", "securitySchemes", "security", "securityRequirements",
}

// blankByDefault are the specification's fields that mean the same when false or empty as when left out.
var blankByDefault = []string{
	"stateTransitionHistory", "pkceRequired", "description", "iconUrl", "bearerFormat", "params", "scopes", "refreshUrl", "skills", "oauth2MetadataUrl",
}

func (c *comparison) restOfCard() {
	c.rest("", c.before.root, c.after.root, modelledFields...)
	wrapper := func(s side) place {
		if s.root.at == "" {
			return place{}
		}
		return s.doc
	}

	c.rest("", wrapper(c.before), wrapper(c.after))
}

// rest lists the changes to the members of an object that the model does not know. The prefix names the object.
func (c *comparison) rest(prefix string, old, now place, modelled ...string) {
	c.members(prefix, "", old, now, modelled)
}

// spellings lists the changes to members that the model reads leniently. One that only one card has is a matter of version.
func (c *comparison) spellings(prefix string, old, now place, names ...string) {
	for _, name := range names {
		if was, is := old.child(name), now.child(name); was.Value != nil && is.Value != nil {
			c.values(prefix, name, was, is)
		}
	}
}

func (c *comparison) members(prefix, path string, old, now place, modelled []string) {
	olds, oldNames := membersOf(old, modelled)
	nows, newNames := membersOf(now, modelled)
	for _, name := range slices.Concat(newNames, lacking(oldNames, newNames)) {
		c.values(prefix, path+"."+name, olds[name], nows[name])
	}
}

// membersOf gives an object's members by their names in camel case, unless two would then be one.
func membersOf(object place, modelled []string) (members map[string]place, names []string) {
	members = map[string]place{}
	for _, m := range object.Members() {
		name := jsondoc.CamelCase(m.Key)
		if name != m.Key && (object.Get(name) != nil || strings.HasPrefix(m.Key, "_")) {
			name = m.Key
		}

		blank := slices.Contains([]string{"false", `""`}, scalarText(m.Value)) || m.Value.Kind() >= jsondoc.Array && m.Value.Len() == 0
		if m.Value.Kind() == jsondoc.Null || slices.Contains(modelled, name) || blank && slices.Contains(blankByDefault, name) {
			continue
		}
		if _, repeated := members[name]; !repeated {
			names = append(names, name)
		}

		members[name] = place{m.Value, jsondoc.Child(object.at, m.Key)}
	}

	return members, names
}

func scalarText(v *jsondoc.Value) string {
	if v.Kind() >= jsondoc.Array {
		return ""
	}
	return v.String()
}

func (c *comparison) values(prefix, path string, old, now place) {
	if old.Value != nil && c.before.accounted[old.Value] {
		old = place{}
	}
	if now.Value != nil && c.after.accounted[now.Value] {
		now = place{}
	}

	switch {
	case old.Kind() == jsondoc.Object && now.Kind() == jsondoc.Object:
		c.members(prefix, path, old, now, nil)
	case old.Kind() == jsondoc.Array && now.Kind() == jsondoc.Array && old.Len() == now.Len():
		olds := old.entries()
		for i, item := range now.entries() {
			c.values(prefix, path+"["+human.Number(i)+"]", olds[i], item)
		}
	case !jsondoc.Equal(old.Value, now.Value) && !c.reported[now.or(old).at]:
		what := "The field "
		if prefix != "" {
			what = prefix + ": the field "
		}

		before := old.Text()
		after := now.Text()
		if before == after || before == "" || after == "" { // Only their JSON tells them apart.
			before = old.String()
			after = now.String()
		}

		c.text(what+quoted(strings.TrimPrefix(path, ".")), old, now, before, after)
	}
}
