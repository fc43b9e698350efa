package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

type skill struct {
	*card.Skill
	entry place
}

func (k skill) title() string { return human.Line(k.Name, 80) }

// skillKey tells apart skills that share an id by their order.
type skillKey struct {
	id     string
	repeat int
}

func (s side) skillsByKey() (skills map[skillKey]skill, keys []skillKey) {
	skills = make(map[skillKey]skill, len(s.Skills))
	repeats := map[string]int{}
	for i := range s.Skills {
		key := skillKey{s.Skills[i].ID, repeats[s.Skills[i].ID]}
		repeats[key.id]++
		skills[key] = skill{&s.Skills[i], s.skills[i]}
		keys = append(keys, key)
	}
	return skills, keys
}

func (c *comparison) skills() {
	olds, oldKeys := c.before.skillsByKey()
	nows, newKeys := c.after.skillsByKey()
	addedByName := map[string]skillKey{}
	for _, key := range lacking(newKeys, oldKeys) {
		addedByName[nows[key].Name] = key
	}

	for _, key := range lacking(oldKeys, newKeys) {
		old := olds[key]
		if renamed, found := addedByName[old.Name]; found {
			c.add(breaking, nows[renamed].entry.child("id").at, old.ID, renamed.id, "%s: the skill's id is now %s", old.title(), quoted(renamed.id))
			olds[renamed] = old
			delete(addedByName, old.Name)
		} else {
			c.add(breaking, old.entry.at, old.ID, "", "%s: the skill is gone", old.title())
		}
	}

	for _, key := range newKeys {
		if old, known := olds[key]; known {
			c.skill(old, nows[key])
		} else {
			c.add(harmless, nows[key].entry.at, "", key.id, "%s: the skill is new", nows[key].title())
		}
	}
}

func (c *comparison) skill(old, now skill) {
	field := func(what, key, before, after string) {
		c.text(now.title()+": "+what, old.entry.child(key), now.entry.child(key), before, after)
	}
	set := func(texts []string, separator string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(texts))), separator)
	}
	field("the name", "name", old.Name, now.Name)
	field("the description", "description", old.Description, now.Description)
	field("the list of tags", "tags", set(old.Tags, ", "), set(now.Tags, ", "))
	field("the list of examples", "examples", set(old.Examples, " | "), set(now.Examples, " | "))

	for _, way := range []direction{inputs, outputs} {
		before := way.modes(old.Skill)
		after := way.modes(now.Skill)
		// A change to the defaults is reported once, not for each skill that has them.
		if !slices.Equal(before, way.defaults(c.before.Card)) || !slices.Equal(after, way.defaults(c.after.Card)) {
			c.modes(now.title()+": the "+way.noun+" mode", old.entry.child(way.noun+"Modes"), now.entry.child(way.noun+"Modes"), before, after)
		}

		c.contracts(way, old, now)
	}

	c.skillWays(old, now)

	modelled := []string{"id", "name", "description", "tags", "inputModes", "outputModes", "security", "securityRequirements"}
	isRich := func(example *jsondoc.Value) bool { return example.Len() > 0 } // The model keeps only its request.
	if !slices.ContainsFunc(now.entry.child("examples").Items(), isRich) || set(old.Examples, "") != set(now.Examples, "") {
		modelled = append(modelled, "examples")
	}

	c.rest(now.title(), old.entry, now.entry, modelled...)
}
