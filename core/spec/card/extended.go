package card

import (
	"slices"

	"a2adesk/core/base/human"
)

// readExtended reads the extended card, and fills in from the public card whatever it lacks. The official SDKs
// serve the extended card from typed structs, which have no field for a skill's schemas.
func readExtended(public *Card, source Source) (*Card, error) {
	source.Data = source.Extended
	source.Extended = nil
	c, err := Read(source)
	if err != nil {
		return nil, err
	}

	c.Public = public
	c.PasswordFields = slices.Concat(c.PasswordFields, public.PasswordFields)
	if !findRoot(c.Doc).hasAny("supportedInterfaces", "url") {
		c.Interfaces = public.Interfaces
	}
	if len(c.Schemes) == 0 {
		c.Schemes = public.Schemes
		c.Requirements = public.Requirements
	}

	for i := range c.Skills {
		skill := &c.Skills[i]
		publicSkill := public.Skill(skill.ID)
		if publicSkill == nil {
			continue
		}

		if skill.Output == nil {
			skill.Output = publicSkill.Output
		}
		if !skill.Input.IsEnforced() && publicSkill.Input != nil {
			skill.Input = publicSkill.Input
			skill.OtherInputs = publicSkill.OtherInputs
		}
	}

	return c, nil
}

// addsDetailTo reports whether a skill of the extended card says more than its public version.
func (s *Skill) addsDetailTo(public *Skill) bool {
	addsSchema := s.Input.IsEnforced() && !public.Input.IsEnforced()
	return addsSchema || s.Description != public.Description || len(s.Examples) > len(public.Examples)
}

// DescribeAdditions describes what an extended card has that the public one lacks.
func (c *Card) DescribeAdditions() []string {
	public := c.Public
	if public == nil {
		return nil
	}

	var lines []string
	for _, skill := range c.Skills {
		publicSkill := public.Skill(skill.ID)
		switch {
		case publicSkill == nil:
			lines = append(lines, "The skill "+skill.Name)
		case skill.addsDetailTo(publicSkill):
			lines = append(lines, "More about "+skill.Name)
		}
	}

	for _, i := range c.Interfaces {
		if !slices.Contains(public.Interfaces, i) {
			lines = append(lines, "The interface "+i.Title()+" at "+i.URL)
		}
	}

	for _, e := range c.Extensions {
		if !public.hasExtension(e.URI) {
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
