package agents

import (
	"cmp"
	"slices"
	"strings"
	"time"

	saved "a2adesk/core/agents"
	"a2adesk/core/card"
	"a2adesk/core/client"
	"a2adesk/core/finding"
	"a2adesk/core/human"
	"a2adesk/ui/kit"
	"a2adesk/ui/theme"
)

// Host is what the card tab needs from the window around it.
type Host interface {
	// Compose opens the composer on a skill, with one of its examples unless that is empty.
	Compose(skillID, example string)
	RefreshCard()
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
	offline *kit.Box
	skills  *kit.List
	refresh *kit.Button
	detail  *detailPane
}

// NewCardTab makes the tab. It shows nothing until SetCard.
func NewCardTab(host Host, registry *saved.Registry) *CardTab {
	t := &CardTab{
		host: host, registry: registry, summary: kit.Column(16).PadEach(14, theme.Margin, theme.Margin, theme.Margin),
		fetched: kit.NewLabel("", theme.Body), offline: kit.Column(0), detail: newDetailPane(),
	}
	t.skills = kit.NewList(t.drawSkill)
	t.skills.MaxRows, t.skills.RowHeight = 12, 30
	t.skills.OnPicked = func(index int) {
		t.showSkill(index)
		t.detail.ToTop()
	}
	t.refresh = kit.NewButton(kit.Secondary, "Refresh", host.RefreshCard)
	buttons := kit.Row(theme.Gap, kit.NewButton(kit.Secondary, "Raw card", func() {
		t.showRaw()
		t.detail.ToTop()
	}), t.refresh).Pad(theme.Margin, 14)
	t.Split = kit.SideBySide(kit.Column(0, kit.Grow(kit.NewScroll(t.summary)), buttons), t.detail, 340, 260, 380)
	return t
}

// SetAgent shows how the agent stands now.
func (t *CardTab) SetAgent(agent saved.Agent) {
	if agent.Fault != t.agent.Fault {
		if t.offline.Set(); agent.Fault != nil {
			stale := *agent.Fault
			stale.Hint, stale.Details = "This is its last card. "+stale.Hint, nil
			t.offline.Set(kit.Notice(&stale, theme.Warn))
		}
	}
	t.agent = agent
	t.fetched.SetText(strings.Replace(human.Age(time.Since(agent.Fetched))+" ago", "now ago", "just now", 1))
	t.refresh.SetShown(agent.Ref != client.Ref{})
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
	t.summary.Set(t.offline, kit.Column(7, description, t.facts()), section("SKILLS", skills), findingsSection(findings))
}

func section(title string, body ...kit.View) kit.View {
	return kit.Column(theme.Gap, kit.NewLabel(title, theme.Section)).Add(body...).PadEach(4, 0, 0, 0)
}

func findingsSection(findings []finding.Finding) kit.View {
	const shown = 100
	if len(findings) == 0 {
		return nil
	}
	cards := kit.Column(6)
	for _, found := range findings[:min(len(findings), shown)] {
		cards.Add(kit.FindingCard(found))
	}
	if len(findings) > shown {
		cards.Add(kit.NewText("And "+human.Number(len(findings)-shown)+" more, which `a2adesk card inspect` lists.", theme.Caption))
	}
	return section("FINDINGS", cards)
}

func (t *CardTab) facts() kit.View {
	c, facts := t.found.Card, kit.Column(7)
	fact := func(name string, value kit.View) {
		facts.Add(kit.Row(0, kit.Fixed(92, kit.NewLabel(name, theme.Quiet)), kit.Grow(kit.Column(0, value))).AlignTop())
	}
	linked := func(text, address string) kit.View {
		open, style := kit.Opener(address), theme.Body
		if open != nil {
			style = style.In(theme.Accent)
		}
		return new(kit.Rich).Link(human.Line(text, 300), style, open).View()
	}
	if c.Provider != "" {
		fact("Provider", linked(c.Provider, c.ProviderURL))
	}
	if c.DocumentationURL != "" {
		fact("Docs", linked(c.DocumentationURL, c.DocumentationURL))
	}
	fact("Interfaces", interfaces(c))
	supports := kit.Flow(4)
	for _, feature := range c.Features() {
		supports.Add(kit.NewPill(kit.Badge{Word: feature, Color: theme.OK}))
	}
	if supports.Len() == 0 {
		supports.Add(kit.NewLabel("Instant replies only", theme.Body))
	}
	fact("Supports", supports)
	if len(c.Extensions) > 0 {
		fact("Extensions", extensions(c))
	}
	fact("Sign-in", kit.NewText(human.Line(cmp.Or(c.SignIn(), "None"), 600), theme.Body))
	fact("Card", kit.NewText(cmp.Or(t.found.Source.URL, t.agent.Ref.String()), theme.ID))
	fact("Fetched", t.fetched)
	return facts
}

// interfaces names each binding, and gives each address once.
func interfaces(c *card.Card) kit.View {
	if len(c.Interfaces) == 0 {
		return kit.NewLabel("None", theme.Body)
	}
	var rich kit.Rich
	for i, at := range c.Interfaces {
		rich.Add(human.Line(strings.Replace(at.Title(), " · ", " ", 1), 80), theme.Body)
		if i+1 < len(c.Interfaces) && c.Interfaces[i+1].URL == at.URL {
			rich.Add(", ", theme.Body)
			continue
		}
		if rich.Add("\n"+human.Line(at.URL, 300), theme.ID); i+1 < len(c.Interfaces) {
			rich.Add("\n", theme.Body)
		}
	}
	return rich.View()
}

var extensionNames = map[string]string{
	card.MediaTypeSchemas: "Media Type Schemas", card.InvocationHints: "Skill Invocation Hints",
	card.NamedSchemas: "Named schemas", card.StructuredInput: "Structured Input",
}

func extensions(c *card.Card) kit.View {
	var lines []string
	for _, extension := range c.Extensions[:min(len(c.Extensions), 20)] {
		line := cmp.Or(extensionNames[extension.URI], human.Line(extension.URI, 200))
		if extension.Required {
			line += " (required)"
		}
		lines = append(lines, line)
	}
	return kit.NewText(strings.Join(lines, "\n"), theme.Body)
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
	pane := skillPane{t.host, t.registry, t.agent.ID, t.found.Card.Skills[index]}
	t.detail.show(pane.build)
}

func (t *CardTab) showRaw() {
	t.skills.Select(-1)
	doc := t.found.Card.Doc
	t.detail.show(func() kit.View { return rawCard(doc) })
}
