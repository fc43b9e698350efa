package compose

import "a2adesk/core/workbench/agents"

// Draft returns what is being written, for another composer to resume. Its passwords are left out, since they were
// meant for this one's agent.
func (c *Composer) Draft() agents.Draft {
	draft, err := c.editor().draft().WithoutPasswords(c.editor().passwords())
	if err != nil { // The JSON is broken, and the user must correct it before it can be sent.
		return c.editor().draft()
	}

	return draft
}

// Resume goes on with what another composer held.
func (f *Filler) Resume(draft agents.Draft) {
	c := f.composer
	c.editors.showSkillOf(draft)
	c.editor().restore(draft)
	c.showExtras()
	c.edited()
}
