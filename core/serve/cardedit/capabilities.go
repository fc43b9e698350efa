package cardedit

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// convertCapabilities collects the flags and extensions under capabilities. In an older card that field may contain
// the skills, or be the list of skills. skillsAt is their pointer.
func convertCapabilities(root *rewriter, c *card.Card, skillsAt string) {
	from := root.Find("capabilities", jsondoc.Object)
	if from == skillsAt {
		from = ""
	}

	old := root.valueAt(from)
	switch {
	case old == nil:
		root.note("capabilities is required, so it was added.")
	case old.Kind() != jsondoc.Object:
		root.note("capabilities must be an object, so %s was replaced.", human.Line(old.String(), 300))
	}

	capabilities := root.child(old, "capabilities", "")
	if from != "" && strings.HasPrefix(skillsAt, from+"/") {
		capabilities.remove(strings.TrimPrefix(skillsAt, from))
	}

	setCapability(root, capabilities, "streaming", c.Streaming)
	setCapability(root, capabilities, "pushNotifications", c.Push)
	setCapability(root, capabilities, "extendedAgentCard", c.Extended)

	capabilities.drop(capabilities.FindStandard("stateTransitionHistory"), "1.0 has no such field")
	for _, name := range []string{"supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard"} {
		root.drop(root.FindStandard(name), "capabilities.extendedAgentCard says it in 1.0")
	}

	convertExtensions(root, capabilities, c)
	root.replace("capabilities", from, capabilities.build())
}

// setCapability writes a flag, and drops it from the top level of the card if it was only there.
func setCapability(root, capabilities *rewriter, name string, value bool) {
	capabilities.setFlag(name, value)

	misplaced := root.FindStandard(name)
	if capabilities.FindStandard(name) == "" && root.valueAt(misplaced).Kind() == jsondoc.Bool {
		root.drop(misplaced, "it belongs in capabilities")
	}
}

func convertExtensions(root, capabilities *rewriter, c *card.Card) {
	from := capabilities.FindStandard("extensions")
	old := capabilities.valueAt(from)
	if len(old.Items()) == 0 && len(c.Extensions) > 0 {
		misplaced := root.Find("extensions", jsondoc.Array)
		old = root.valueAt(misplaced)
		root.drop(misplaced, "it belongs in capabilities")
	}

	var extensions []*jsondoc.Value
	for _, item := range old.Items() {
		uri := cmp.Or(item.Get("uri").Str(), item.Str())
		if uri == "" {
			root.note("An extension with no uri was dropped: %s", human.Line(item.String(), 200))
			continue
		}

		extension := root.child(item, "extension", uri)
		extension.set("uri", extension.FindStandard("uri"), jsondoc.NewString(uri))
		extension.keep("description", jsondoc.String)
		extension.keepFlag("required")
		extension.keep("params", jsondoc.Object)
		extensions = append(extensions, extension.build())
	}

	if usesNamedSchemas(c) && !slices.Contains(c.SupportedExtensions(), card.NamedSchemas) {
		root.note("The extension for named schemas is now declared, since skills use it.")
		extensions = append(extensions, objectWith("uri", jsondoc.NewString(card.NamedSchemas)))
	}

	if len(extensions) == 0 && old.Kind() != jsondoc.Array {
		capabilities.omit("extensions", from)
		return
	}
	capabilities.replace("extensions", from, jsondoc.NewArray(extensions...))
}

func usesNamedSchemas(c *card.Card) bool {
	for _, skill := range c.Skills {
		contracts := slices.Concat([]*card.Contract{skill.Input, skill.Output}, skill.OtherInputs, skill.OtherOutputs)
		for _, contract := range contracts {
			if contract != nil && contract.Origin == card.Named {
				return true
			}
		}
	}
	return false
}
