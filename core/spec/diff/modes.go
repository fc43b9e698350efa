package diff

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

func (c *comparison) compareDefaultModes() {
	compareField := func(subject, key string, before, after []string) {
		c.compareModes(subject, c.before.root.child(key), c.after.root.child(key), before, after)
	}

	compareField("The default input mode", "defaultInputModes", c.before.InputModes, c.after.InputModes)
	compareField("The default output mode", "defaultOutputModes", c.before.OutputModes, c.after.OutputModes)
}

func (c *comparison) compareModes(subject string, oldNode, newNode node, before, after []string) {
	if slices.Equal(before, after) {
		return
	}

	oldList := strings.Join(truncate(before), ", ")
	newList := strings.Join(truncate(after), ", ")

	for _, mode := range subtractModes(before, after) {
		if hasWildcardFor(after, mode) {
			c.add(compatible(newNode.pointer, oldList, newList), "%s %s is now covered by a wildcard", subject, mode)
		} else {
			c.add(breaking(oldNode.pointer, oldList, newList), "%s %s is gone", subject, mode)
		}
	}

	for _, mode := range subtractModes(after, before) {
		c.add(compatible(newNode.pointer, oldList, newList), "%s %s is new", subject, mode)
	}
}

func hasWildcardFor(modes []string, mode string) bool {
	mainType, _, _ := strings.Cut(mode, "/")
	return slices.Contains(modes, "*/*") || slices.Contains(modes, mainType+"/*")
}

// subtractModes returns the modes that another list does not have in any spelling.
func subtractModes(modes, others []string) []string {
	candidates := truncate(subtract(modes, others))
	return slices.DeleteFunc(candidates, func(mode string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return card.SameMode(mode, other) })
	})
}
