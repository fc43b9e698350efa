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

	var gone, covered []string
	newKeys := modeKeys(after)
	for _, mode := range subtractModes(before, newKeys) {
		mainType, _, _ := strings.Cut(mode, "/")
		if newKeys["*/*"] || newKeys[card.ModeKey(mainType+"/*")] {
			covered = append(covered, mode)
		} else {
			gone = append(gone, mode)
		}
	}

	for _, mode := range truncate(gone) {
		c.add(breaking(oldNode.pointer, oldList, newList), "%s %s is gone", subject, mode)
	}
	for _, mode := range truncate(covered) {
		c.add(compatible(newNode.pointer, oldList, newList), "%s %s is now covered by a wildcard", subject, mode)
	}
	for _, mode := range truncate(subtractModes(after, modeKeys(before))) {
		c.add(compatible(newNode.pointer, oldList, newList), "%s %s is new", subject, mode)
	}
}

func modeKeys(modes []string) map[string]bool {
	keys := make(map[string]bool, len(modes))
	for _, mode := range modes {
		keys[card.ModeKey(mode)] = true
	}
	return keys
}

// subtractModes returns the modes that another list, given by its keys, does not have in any spelling.
func subtractModes(modes []string, otherKeys map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(modes), func(mode string) bool { return otherKeys[card.ModeKey(mode)] })
}
