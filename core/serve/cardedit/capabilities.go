package cardedit

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// capabilities gathers the flags and extensions. The old field may hold the skills, or be them.
func (o *object) capabilities(c *card.Card, skillsAt string) {
	from := o.Find("capabilities", jsondoc.Object)
	if from == skillsAt {
		from = ""
	}

	old := o.at(from)
	if old == nil {
		o.note("capabilities is required, so it was added.")
	} else if old.Kind() != jsondoc.Object {
		o.note("capabilities must be an object, so %s was replaced.", human.Line(old.String(), 300))
	}

	inner := o.inner(old, "capabilities", "")
	if within, isInside := strings.CutPrefix(skillsAt, from+"/"); isInside && from != "" {
		inner.take("/" + within)
	}

	for _, flag := range []struct {
		name  string
		isSet bool
	}{{"streaming", c.Streaming}, {"pushNotifications", c.Push}, {"extendedAgentCard", c.Extended}} {
		inner.flag(flag.name, flag.isSet)
		if inner.Own(flag.name) == "" && o.at(o.Own(flag.name)).Kind() == jsondoc.Bool {
			o.drop(o.Own(flag.name), "it belongs in capabilities")
		}
	}

	inner.drop(inner.Own("stateTransitionHistory"), "1.0 has no such field")
	for _, name := range []string{"supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard"} {
		o.drop(o.Own(name), "capabilities.extendedAgentCard says it in 1.0")
	}

	o.extensions(c, inner)
	o.put("capabilities", from, inner.done())
}

func (o *object) extensions(c *card.Card, capabilities *object) {
	from := capabilities.Own("extensions")
	written := capabilities.at(from)
	if outside := o.Find("extensions", jsondoc.Array); len(written.Items()) == 0 && len(c.Extensions) > 0 {
		written = o.at(outside)
		o.drop(outside, "it belongs in capabilities")
	}

	var items []*jsondoc.Value
	for _, item := range written.Items() {
		uri := cmp.Or(item.Get("uri").Str(), item.Str())
		if uri == "" {
			o.note("An extension with no uri was dropped: %s", human.Line(item.String(), 200))
			continue
		}

		extension := o.inner(item, "extension", uri)
		extension.set("uri", extension.Own("uri"), jsondoc.NewString(uri))
		extension.ownText("description")
		extension.ownFlag("required")
		extension.own("params", jsondoc.Object)
		items = append(items, extension.done())
	}

	if usesNamedSchemas(c) && !slices.Contains(c.Understood(), card.NamedSchemas) {
		o.note("The extension for named schemas is now declared, since skills use it.")
		items = append(items, wrapped("uri", jsondoc.NewString(card.NamedSchemas)))
	}

	if items != nil || written.Kind() == jsondoc.Array {
		capabilities.put("extensions", from, jsondoc.NewArray(items...))
	} else {
		capabilities.set("extensions", from, nil)
	}
}

func usesNamedSchemas(c *card.Card) bool {
	return slices.ContainsFunc(c.Skills, func(s card.Skill) bool {
		return slices.ContainsFunc(slices.Concat([]*card.Contract{s.Input, s.Output}, s.OtherInputs, s.OtherOutputs),
			func(contract *card.Contract) bool { return contract != nil && contract.Origin == card.Named })
	})
}
