package card

import (
	"cmp"
	"slices"

	"a2adesk/core/base/human"
)

// extend returns the extended card, with what the public one knows and it does not. The official SDKs
// serve it from typed cards, which have no place for a skill's schemas.
func extend(public *Card, source Source) (*Card, error) {
	source.Data = source.Extended
	source.Extended = nil
	c, err := Read(source)
	if err != nil {
		return nil, err
	}

	c.Public, c.Passwords = public, slices.Concat(c.Passwords, public.Passwords)
	if !slices.ContainsFunc([]string{"supportedInterfaces", "url"}, func(name string) bool { return unwrap(c.Doc).child(name).Value != nil }) {
		c.Interfaces = public.Interfaces
	}

	if len(c.Schemes) == 0 {
		c.Schemes = public.Schemes
		c.Requirements = public.Requirements
	}

	for i := range c.Skills {
		if skill, known := &c.Skills[i], public.Skill(c.Skills[i].ID); known != nil {
			skill.Output = cmp.Or(skill.Output, known.Output)
			if !skill.Input.Binding() && known.Input != nil {
				skill.Input = known.Input
				skill.OtherInputs = known.OtherInputs
			}
		}
	}

	return c, nil
}

// Additions words what an extended card has that the public one lacks.
func (c *Card) Additions() (lines []string) {
	public := c.Public
	if public == nil {
		return nil
	}

	for _, skill := range c.Skills {
		switch known := public.Skill(skill.ID); {
		case known == nil:
			lines = append(lines, "The skill "+skill.Name)
		case known.Description != skill.Description || len(known.Examples) < len(skill.Examples) || !known.Input.Binding() && skill.Input.Binding():
			lines = append(lines, "More about "+skill.Name)
		}
	}

	for _, i := range c.Interfaces {
		if !slices.Contains(public.Interfaces, i) {
			lines = append(lines, "The interface "+i.Title()+" at "+i.URL)
		}
	}

	for _, e := range c.Extensions {
		if !slices.ContainsFunc(public.Extensions, func(known Extension) bool { return known.URI == e.URI }) {
			lines = append(lines, "The extension "+e.URI)
		}
	}

	for _, feature := range c.Features() {
		if !slices.Contains(public.Features(), feature) {
			lines = append(lines, feature)
		}
	}

	if c.Description != public.Description {
		lines = append(lines, "The description: "+human.Line(c.Description, 200))
	}

	return lines
}
