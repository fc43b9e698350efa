package agents

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Host is what the card tab needs from the window around it.
type Host interface {
	// Compose opens the composer on a skill, with one of its examples unless that is empty.
	Compose(skillID, example string)
	RefreshCard()
	// EditCopy opens a copy of the card in the editor.
	EditCopy()
	ShowChecks()
	// ShowChanges shows how the card has changed.
	ShowChanges()
	// SignIn opens the sign-in panel, and calls back once the user has.
	SignIn(why *fault.Fault, then func())
}

// CardTab shows a card: the agent on the left, and one skill or the raw card on the right.
type CardTab struct {
	*kit.Split
	host     Host
	registry *saved.Registry
	agent    saved.Agent
	found    client.Found

	summary *kit.Box
	fetched *kit.Label
	// addresses are folded away, to keep the skills in sight.
	addresses       *kit.Box
	addressesToggle kit.View

	offline *kit.Box
	drift   *kit.Box
	// drifted is what the notice in drift says.
	drifted string
	skills  *kit.List
	refresh *kit.Button
	detail  *detailPane
}

// NewCardTab makes the tab. It shows nothing until SetCard.
func NewCardTab(host Host, registry *saved.Registry) *CardTab {
	t := &CardTab{
		host: host, registry: registry, summary: kit.Column(16).PadEach(14, theme.Margin, theme.Margin, theme.Margin),
		fetched: kit.NewLabel("", theme.Body), offline: kit.Column(theme.Gap), drift: kit.Column(0), detail: newDetailPane(),
	}

	t.addresses = kit.Column(0)
	toggle, unfold := kit.Fold("Addresses", t.addresses)
	t.addressesToggle = toggle
	unfold(false)
	t.skills = kit.NewList(t.drawSkill)
	t.skills.MaxRows = 12
	t.skills.RowHeight = 30

	t.skills.OnPicked = func(index int) {
		t.showSkill(index)
		t.detail.ToTop()
	}

	t.refresh = kit.NewButton(kit.Secondary, "Refresh", host.RefreshCard)
	buttons := kit.Row(theme.Gap, kit.NewButton(kit.Secondary, "Raw card", func() {
		t.showRaw()
		t.detail.ToTop()
	}), kit.NewButton(kit.Secondary, "Edit a copy", host.EditCopy), t.refresh).Pad(theme.Margin, 10).Ruled(kit.Top)

	t.Split = kit.SideBySide("card", kit.Column(0, kit.Grow(kit.NewScroll(t.summary)), buttons), t.detail, 340, 320, 380)
	return t
}

// SetAgent shows how the agent stands now.
func (t *CardTab) SetAgent(agent saved.Agent) {
	if agent.Fault != t.agent.Fault || agent.ExtendedFault != t.agent.ExtendedFault || agent.Changed != t.agent.Changed {
		var changed kit.View
		if !agent.Changed.IsZero() {
			changed = kit.Notice(fault.New(fault.Usage, "The card changed on %s", agent.Changed.Format("2 January at 15:04")), theme.Accent, kit.NewButton(kit.Link, "See what changed", t.host.ShowChanges))
		}
		t.offline.Set(changed, t.shortfall("This is its last card. ", agent.Fault), t.shortfall("This is its public card, as the extended one could not be had. ", agent.ExtendedFault))
	}

	t.agent = agent
	t.fetched.SetText(strings.Replace(human.Age(time.Since(agent.Fetched))+" ago", "now ago", "just now", 1))
	t.refresh.SetShown(agent.Ref != client.Ref{})
}

func (t *CardTab) shortfall(consequence string, why *fault.Fault) kit.View {
	if why == nil {
		return nil
	}

	shown := *why
	shown.Hint = consequence + why.Hint
	shown.Details = nil
	return kit.Notice(&shown, theme.Warn, kit.SignInButton(why, func() { t.host.SignIn(why, func() {}) }))
}

// SetAccount warns if the card has moved a token endpoint since the user signed in.
func (t *CardTab) SetAccount(profile *auth.Profile) {
	if drifted := strings.Join(profile.Drift(cmp.Or(t.found.Card, new(card.Card))), " "); drifted != t.drifted {
		t.drifted = drifted
		if drifted == "" {
			t.drift.Set()
			return
		}
		t.drift.Set(kit.Notice(fault.New(fault.Usage, "%s", drifted), theme.Warn, kit.NewButton(kit.Link, "Review…", func() { t.host.SignIn(nil, func() {}) })))
	}
}

// SetCard shows a card whose schemas are loaded, with its findings.
func (t *CardTab) SetCard(found client.Found, findings []finding.Finding) {
	selected := 0
	if i := t.skills.Selected(); t.found.Card != nil && i < 0 {
		selected = -1 // The raw card is on show.
	} else if t.found.Card != nil {
		selected = max(slices.IndexFunc(found.Card.Skills, func(s card.Skill) bool { return s.ID == t.found.Card.Skills[i].ID }), 0)
	}

	t.found = found
	c := found.Card
	var description kit.View
	if c.Description != "" {
		description = kit.NewText(human.Line(c.Description, 1500), theme.Body)
	}

	t.skills.SetCount(len(c.Skills))
	skills := kit.View(t.skills)
	if len(c.Skills) == 0 {
		skills = kit.NewText("The card lists none. You can still send a plain message.", theme.Quiet)
	}

	if len(c.Skills) == 0 || selected < 0 {
		t.showRaw()
	} else {
		t.showSkill(selected)
	}

	t.summary.Set(t.offline, t.drift, kit.Column(7, description, t.facts()), section("SKILLS", skills), additionsSection(c), t.findingsSection(findings))
}

func section(title string, body ...kit.View) kit.View {
	return kit.Column(theme.Gap, kit.NewLabel(title, theme.Section)).Add(body...).PadEach(4, 0, 0, 0)
}

func (t *CardTab) findingsSection(findings []finding.Finding) kit.View {
	const shown = 5
	if len(findings) == 0 {
		return nil
	}

	cards := kit.Column(6)
	for _, found := range findings[:min(len(findings), shown)] {
		cards.Add(kit.FindingCard(found))
	}
	return section("FINDINGS", cards, kit.Row(0, kit.NewButton(kit.Link, "See "+human.Count(len(findings), "finding")+" in Checks", t.host.ShowChecks)))
}

func (t *CardTab) drawSkill(p *kit.Pen, i int, r kit.Rect) {
	skill := t.found.Card.Skills[i]
	var has []string
	if skill.Input != nil && skill.Input.Origin == card.Inferred {
		has = append(has, "inferred")
	} else if skill.Input != nil {
		has = append(has, "in")
	}

	if skill.Output != nil {
		has = append(has, "out")
	}

	p.Line(r, theme.Color{}, human.Line(skill.Name, 120), cmp.Or(strings.Join(has, " · "), "text"))
}

func (t *CardTab) showSkill(index int) {
	t.skills.Select(index)
	pane := skillPane{t.host, t.registry, t.agent.ID, t.found.Card.Skills[index], t.found.Card.Word(t.found.Card.Skills[index].Requirements...)}
	t.detail.show(pane.build)
}

func (t *CardTab) showRaw() {
	t.skills.Select(-1)
	doc := t.found.Card.Doc
	t.detail.show(func() kit.View { return rawCard(doc) })
}
