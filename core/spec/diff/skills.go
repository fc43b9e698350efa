package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// skill is a skill with its entry in the card's JSON.
type skill struct {
	*card.Skill
	entry node
}

func (s skill) title() string { return human.Line(s.Name, 80) }

// skillKey identifies a skill. Skills that share an id are told apart by their order.
type skillKey struct {
	id         string
	occurrence int
}

func (s side) skillsByKey() (skills map[skillKey]skill, keys []skillKey) {
	skills = make(map[skillKey]skill, len(s.Skills))
	occurrences := map[string]int{}
	for i := range s.Skills {
		id := s.Skills[i].ID
		key := skillKey{id: id, occurrence: occurrences[id]}
		occurrences[id]++

		skills[key] = skill{Skill: &s.Skills[i], entry: s.skillNodes[i]}
		keys = append(keys, key)
	}

	return skills, keys
}

func (c *comparison) compareSkills() {
	oldSkills, oldKeys := c.before.skillsByKey()
	newSkills, newKeys := c.after.skillsByKey()

	addedByName := map[string]skillKey{}
	for _, key := range subtract(newKeys, oldKeys) {
		addedByName[newSkills[key].Name] = key
	}

	for _, key := range subtract(oldKeys, newKeys) {
		old := oldSkills[key]
		newKey, hasNewID := addedByName[old.Name]
		if !hasNewID {
			c.add(breaking(old.entry.pointer, old.ID, ""), "%s: the skill is gone", old.title())
			continue
		}

		pointer := newSkills[newKey].entry.child("id").pointer
		c.add(breaking(pointer, old.ID, newKey.id), "%s: the skill's id is now %s", old.title(), quoted(newKey.id))
		oldSkills[newKey] = old
		delete(addedByName, old.Name)
	}

	for _, key := range newKeys {
		current := newSkills[key]
		if old, existed := oldSkills[key]; existed {
			c.compareSkill(old, current)
		} else {
			c.add(compatible(current.entry.pointer, "", key.id), "%s: the skill is new", current.title())
		}
	}
}

func (c *comparison) compareSkill(before, after skill) {
	compareField := func(subject, key, oldText, newText string) {
		c.compareText(after.title()+": "+subject, before.entry.child(key), after.entry.child(key), oldText, newText)
	}

	compareField("the name", "name", before.Name, after.Name)
	compareField("the description", "description", before.Description, after.Description)
	compareField("the list of tags", "tags", joinSet(before.Tags, ", "), joinSet(after.Tags, ", "))
	compareField("the list of examples", "examples", joinSet(before.Examples, " | "), joinSet(after.Examples, " | "))

	for _, dir := range []direction{input, output} {
		c.compareSkillModes(dir, before, after)
		c.compareContracts(dir, before, after)
	}

	c.compareSkillRequirements(before, after)

	modelled := []string{
		"id", "name", "description", "tags", "inputModes", "outputModes", "security", "securityRequirements",
	}

	// The model keeps only the request of a structured example. If the requests are unchanged, the
	// examples are compared as raw JSON too.
	examplesChanged := joinSet(before.Examples, "") != joinSet(after.Examples, "")
	if examplesChanged || !hasStructuredExample(after) {
		modelled = append(modelled, "examples")
	}

	c.compareUnmodelled(after.title(), before.entry, after.entry, modelled...)
}

func (c *comparison) compareSkillModes(dir direction, before, after skill) {
	oldModes := dir.modes(before.Skill)
	newModes := dir.modes(after.Skill)

	// A change to the defaults is reported once, not for each skill that uses them.
	usedDefaults := slices.Equal(oldModes, dir.defaultModes(c.before.Card))
	usesDefaults := slices.Equal(newModes, dir.defaultModes(c.after.Card))
	if usedDefaults && usesDefaults {
		return
	}

	subject := after.title() + ": the " + string(dir) + " mode"
	key := string(dir) + "Modes"
	c.compareModes(subject, before.entry.child(key), after.entry.child(key), oldModes, newModes)
}

// joinSet joins texts in sorted order, without repeats.
func joinSet(texts []string, separator string) string {
	sorted := slices.Sorted(slices.Values(texts))
	return strings.Join(slices.Compact(sorted), separator)
}

func hasStructuredExample(s skill) bool {
	examples := s.entry.child("examples").Items()
	return slices.ContainsFunc(examples, func(example *jsondoc.Value) bool { return example.Len() > 0 })
}
