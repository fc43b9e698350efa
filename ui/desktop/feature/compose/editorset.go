package compose

import (
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
)

// editorSet has an editor for each of a card's skills that has been selected so far.
type editorSet struct {
	composer *Composer
	card     *card.Card
	choices  []choice
	// current is the index of the selected choice, and shown is its editor.
	current int
	shown   *editor
	byIndex map[int]*editor
	// drafts is what new editors start from.
	drafts map[choiceKey]agents.Draft
}

func newEditorSet(c *Composer) *editorSet {
	return &editorSet{composer: c, drafts: map[choiceKey]agents.Draft{}}
}

func (s *editorSet) setCard(agentCard *card.Card, drafts []agents.Draft) {
	for _, draft := range drafts {
		s.drafts[keyOf(draft)] = draft
	}

	s.composer.Drafts.Flush()
	oldEditors := s.byIndex

	s.card = agentCard
	s.choices = choicesOf(agentCard)
	s.byIndex = map[int]*editor{}

	// Some cards differ at every fetch. Keeping the editors that still fit lets the user go on typing.
	for _, e := range oldEditors {
		index := findChoice(s.choices, e.skill.key)
		if index >= 0 && s.choices[index].canShareEditor(e.skill) {
			s.byIndex[index] = e
			e.skill = s.choices[index]
		} else if e.wasEdited {
			s.drafts[e.skill.key] = e.draft()
		}
	}

	index := 0
	if s.shown != nil {
		index = findChoiceOrFirst(s.choices, s.shown.skill.key)
	}

	s.show(index)
}

// show selects a choice, whose editor stays as it was left.
func (s *editorSet) show(index int) {
	c := s.composer
	c.Drafts.Flush()

	e := s.byIndex[index]
	if e == nil {
		e = newEditor(c, s.choices[index])
		s.byIndex[index] = e
		e.followVariables()
		if draft, found := s.drafts[e.skill.key]; found {
			e.restore(draft)
		}
	}

	isAnother := s.shown != e
	s.current = index
	s.shown = e

	c.panel.showSkill(s.labels(), index, e.schemaNote())
	c.examples.Set(e.exampleList())

	if isAnother {
		c.showExtras()
		c.notice.report(nil)
		c.panel.scroll.ToTop()
	}

	c.refresh()
}

// showSkillOf selects a draft's skill or, if the card no longer has that, the plain message.
func (s *editorSet) showSkillOf(draft agents.Draft) {
	index := findChoice(s.choices, keyOf(draft))
	if index < 0 {
		index = len(s.choices) - 1
	}

	s.show(index)
}

// pick is show for the user's own choice. A conversation's settings go along, and so does a half-written message.
func (s *editorSet) pick(index int) {
	c := s.composer
	previous := s.shown
	usedPanel := c.UsesPanel()

	s.show(index)
	e := s.shown
	if e == previous {
		return
	}

	if c.Saved.isOpen() {
		c.Saved.OnEdited()
	}
	if !usedPanel && !c.UsesPanel() {
		s.bringText(previous)
	}

	if c.Outbox.conversation.Newest() != nil {
		carrySettings(&e.extras, previous.extras)
		c.showExtras()
		c.refresh()
	}

	if !usedPanel || !c.UsesPanel() { // The panel's picker keeps the focus, so that the arrow keys step on.
		c.Focus()
	}
}

// bringText moves the text of another skill's box into the one on screen, unless that has its own.
func (s *editorSet) bringText(from *editor) {
	e := s.shown
	if e == from || e.text.Text() != "" || from.text.Text() == "" {
		return
	}

	e.text.SetText(from.text.Text())
	e.text.MoveToEnd()
	from.text.SetText("")

	s.composer.Drafts.saveSoon(from)
	s.composer.Drafts.saveSoon(e)
}

func (s *editorSet) labels() []string {
	labels := make([]string, len(s.choices))
	for i, skill := range s.choices {
		labels[i] = skill.label()
	}

	return labels
}

func (s *editorSet) menu() []kit.MenuItem {
	var items []kit.MenuItem
	for i, label := range s.labels() {
		items = append(items, kit.MenuItem{Label: label, Checked: i == s.current, Action: func() { s.pick(i) }})
	}

	return items
}

func (s *editorSet) missingExtensions() []string {
	return s.card.MissingExtensions(s.shown.extras.ExtensionURIs())
}

// carrySettings copies the extras that apply to every turn of a conversation. The others belong to one message.
func carrySettings(to *agents.Extras, from agents.Extras) {
	from.Attachments = to.Attachments
	from.PartMetadata = to.PartMetadata
	from.References = to.References

	*to = from
}
