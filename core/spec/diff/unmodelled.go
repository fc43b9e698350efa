package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// modelledCardFields are the top-level fields that are compared through the model, or not at all.
var modelledCardFields = []string{
	"name", "description", "version", "documentationUrl", "defaultInputModes", "defaultOutputModes", "signatures",
	"url", "protocolVersion", "preferredTransport", "additionalInterfaces", "supportedInterfaces",
	"capabilities", "supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard",
	"securitySchemes", "security", "securityRequirements",
}

// blankByDefault are the specification's fields that mean the same when false or empty as when left out.
var blankByDefault = []string{
	"stateTransitionHistory", "pkceRequired", "description", "iconUrl", "bearerFormat",
	"params", "scopes", "refreshUrl", "skills", "oauth2MetadataUrl",
}

func (c *comparison) compareUnmodelledCardFields() {
	c.compareUnmodelled("", c.before.root, c.after.root, modelledCardFields...)
	c.compareUnmodelled("", c.before.wrapper(), c.after.wrapper())
}

// wrapper returns the object that the card is wrapped in. It has no value if there is none.
func (s side) wrapper() node {
	if s.root.pointer == "" {
		return node{}
	}
	return s.doc
}

// compareUnmodelled compares, as raw JSON, the members of an object that the model does not cover.
// The subject names the object in messages, and is "" for the card itself.
func (c *comparison) compareUnmodelled(subject string, before, after node, modelled ...string) {
	c.compareMembers(subject, "", before, after, modelled)
}

// compareSpellings compares, as raw JSON, members that the model reads leniently. It skips a member
// that only one card has, since that comes of using another protocol version.
func (c *comparison) compareSpellings(subject string, before, after node, names ...string) {
	for _, name := range names {
		oldMember := before.child(name)
		newMember := after.child(name)
		if oldMember.Value != nil && newMember.Value != nil {
			c.compareValues(subject, name, oldMember, newMember)
		}
	}
}

func (c *comparison) compareMembers(subject, path string, before, after node, modelled []string) {
	oldMembers, oldNames := unmodelledMembers(before, modelled)
	newMembers, newNames := unmodelledMembers(after, modelled)
	for _, name := range slices.Concat(newNames, subtract(oldNames, newNames)) {
		c.compareValues(subject, path+"."+name, oldMembers[name], newMembers[name])
	}
}

// unmodelledMembers returns an object's members by canonical name, and those names in order. It
// leaves out the members that are modelled, and those that mean the same as being absent.
func unmodelledMembers(object node, modelled []string) (members map[string]node, names []string) {
	members = map[string]node{}
	for _, m := range object.Members() {
		name := canonicalName(object, m.Key)
		if m.Value.Kind() == jsondoc.Null || slices.Contains(modelled, name) {
			continue
		}
		if isBlank(m.Value) && slices.Contains(blankByDefault, name) {
			continue
		}

		if _, isRepeat := members[name]; !isRepeat {
			names = append(names, name)
		}
		members[name] = object.member(m.Key, m.Value)
	}

	return members, names
}

// canonicalName returns a key in camel case, unless it starts with "_" or would then collide with another.
func canonicalName(object node, key string) string {
	name := jsondoc.CamelCase(key)
	if object.Get(name) != nil || strings.HasPrefix(key, "_") {
		return key
	}
	return name
}

func isBlank(v *jsondoc.Value) bool {
	switch v.Kind() {
	case jsondoc.Array, jsondoc.Object:
		return v.Len() == 0
	case jsondoc.String:
		return v.Str() == ""
	default:
		return v.IsFalse()
	}
}

// skipModelled returns an absent node in place of one that is compared through the model.
func (s side) skipModelled(n node) node {
	if n.Value != nil && s.modelled[n.Value] {
		return node{}
	}
	return n
}

// compareValues compares raw JSON. The path names the value within the subject, such as "params.level".
func (c *comparison) compareValues(subject, path string, before, after node) {
	before = c.before.skipModelled(before)
	after = c.after.skipModelled(after)

	switch {
	case before.Kind() == jsondoc.Object && after.Kind() == jsondoc.Object:
		c.compareMembers(subject, path, before, after, nil)
	case before.Kind() == jsondoc.Array && after.Kind() == jsondoc.Array && before.Len() == after.Len():
		oldItems := before.entries()
		for i, newItem := range after.entries() {
			c.compareValues(subject, path+"["+human.Number(i)+"]", oldItems[i], newItem)
		}
	case !jsondoc.Equal(before.Value, after.Value) && !c.reported[after.or(before).pointer]:
		c.addChangedField(subject, path, before, after)
	}
}

func (c *comparison) addChangedField(subject, path string, before, after node) {
	name := quoted(strings.TrimPrefix(path, "."))
	if subject == "" {
		subject = "The field " + name
	} else {
		subject += ": the field " + name
	}

	oldText := before.Text()
	newText := after.Text()
	if oldText == newText || oldText == "" || newText == "" { // Only their JSON tells them apart.
		oldText = before.String()
		newText = after.String()
	}

	c.compareText(subject, before, after, oldText, newText)
}
