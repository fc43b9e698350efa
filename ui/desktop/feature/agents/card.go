package agents

import (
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
	// Compose opens the composer on a skill, filled in with an example unless that is empty.
	Compose(skillID, example string)
	RefreshCard()
	// EditCopy opens a copy of the card in the editor.
	EditCopy()
	ShowChecks()
	// ShowChanges shows how the card has changed.
	ShowChanges()
	// SignIn opens the sign-in panel, and calls onSignedIn once the user has signed in.
	SignIn(reason *fault.Fault, onSignedIn func())
}

// CardTab shows a card: the agent on the left, and one skill or the raw card on the right.
type CardTab struct {
	*kit.Split
	host     Host
	registry *saved.Registry
	agent    saved.Agent
	found    client.Found

	summary *kit.Box
	// notices says that the card has changed, or could not be fetched.
	notices *kit.Box
	// driftNotice warns that the card has moved a token endpoint, and driftText is what it says.
	driftNotice *kit.Box
	driftText   string
	fetched     *kit.Label
	// addresses starts folded, to keep the skills in sight.
	addresses       *kit.Box
	addressesToggle kit.View
	skills          *kit.List
	refresh         *kit.Button

	detail *detailPane
}

// noSkill is the selection while the raw card is shown.
const noSkill = -1

// NewCardTab makes the tab. It shows nothing until SetCard.
func NewCardTab(host Host, registry *saved.Registry) *CardTab {
	t := &CardTab{
		host:        host,
		registry:    registry,
		summary:     kit.Column(16).PadEach(14, theme.Margin, theme.Margin, theme.Margin),
		notices:     kit.Column(theme.Spacing),
		driftNotice: kit.Column(0),
		fetched:     kit.NewLabel("", theme.Body),
		addresses:   kit.Column(0),
		refresh:     kit.NewButton(kit.Secondary, "Refresh", host.RefreshCard),
		detail:      newDetailPane(),
	}

	toggle, setOpen := kit.Collapsible("Addresses", t.addresses)
	t.addressesToggle = toggle
	setOpen(false)

	t.skills = kit.NewList(t.drawSkill)
	t.skills.MaxRows = 12
	t.skills.RowHeight = 30
	t.skills.OnPicked = func(index int) {
		t.showSkill(index)
		t.detail.ToTop()
	}

	showRaw := kit.NewButton(kit.Secondary, "Raw card", func() {
		t.showRaw()
		t.detail.ToTop()
	})
	editCopy := kit.NewButton(kit.Secondary, "Edit a copy", host.EditCopy)
	buttons := kit.Row(theme.Spacing, showRaw, editCopy, t.refresh).Pad(theme.Margin, 10).WithHairlines(kit.Top)
	left := kit.Column(0, kit.Grow(kit.NewScroll(t.summary)), buttons)

	t.Split = kit.SideBySide("card", left, t.detail, 340, 320, 380)
	return t
}

// SetAgent shows the agent's current state.
func (t *CardTab) SetAgent(agent saved.Agent) {
	faultsChanged := agent.Fault != t.agent.Fault || agent.ExtendedFault != t.agent.ExtendedFault
	if faultsChanged || agent.Changed != t.agent.Changed {
		t.notices.Set(
			t.changeNotice(agent.Changed),
			t.fetchNotice(agent.Fault, "This is its last card. "),
			t.fetchNotice(agent.ExtendedFault, "This is its public card, as the extended one could not be fetched. "),
		)
	}

	t.agent = agent
	t.fetched.SetText(timeAgo(agent.Fetched))
	t.refresh.SetShown(agent.Ref != client.Ref{})
}

func timeAgo(moment time.Time) string {
	age := human.Age(time.Since(moment))
	if age == "now" {
		return "just now"
	}
	return age + " ago"
}

func (t *CardTab) changeNotice(changed time.Time) kit.View {
	if changed.IsZero() {
		return nil
	}

	message := fault.New(fault.Usage, "The card changed on %s", changed.Format("2 January at 15:04"))
	showChanges := kit.NewButton(kit.Link, "See what changed", t.host.ShowChanges)
	return kit.Notice(message, theme.Accent, showChanges)
}

// fetchNotice says why a card could not be fetched, and what is shown instead.
func (t *CardTab) fetchNotice(failure *fault.Fault, consequence string) kit.View {
	if failure == nil {
		return nil
	}

	shown := *failure
	shown.Hint = consequence + failure.Hint
	shown.Details = nil

	signIn := kit.SignInButton(failure, func() { t.openSignIn(failure) })
	return kit.Notice(&shown, theme.Warning, signIn)
}

func (t *CardTab) openSignIn(reason *fault.Fault) { t.host.SignIn(reason, func() {}) }

// SetAccount warns if the card has moved a token endpoint since the user signed in.
func (t *CardTab) SetAccount(profile *auth.Profile) {
	current := t.found.Card
	if current == nil {
		current = new(card.Card)
	}

	text := strings.Join(profile.EndpointWarnings(current), " ")
	if text == t.driftText {
		return
	}

	t.driftText = text
	if text == "" {
		t.driftNotice.Set()
		return
	}

	review := kit.NewButton(kit.Link, "Review…", func() { t.openSignIn(nil) })
	t.driftNotice.Set(kit.Notice(fault.New(fault.Usage, "%s", text), theme.Warning, review))
}

// SetCard shows a card, whose schemas must be loaded, with its findings.
func (t *CardTab) SetCard(found client.Found, findings []finding.Finding) {
	c := found.Card
	selected := t.selectionIn(c)
	t.found = found

	t.skills.SetCount(len(c.Skills))
	if selected == noSkill {
		t.showRaw()
	} else {
		t.showSkill(selected)
	}

	t.summary.Set(
		t.notices,
		t.driftNotice,
		kit.Column(7, descriptionView(c), t.factsView()),
		t.skillsSection(),
		additionsSection(c),
		t.findingsSection(findings),
	)
}

// selectionIn returns the index of the skill to select in the next card, or noSkill. It keeps the
// current selection where it can.
func (t *CardTab) selectionIn(next *card.Card) int {
	if len(next.Skills) == 0 {
		return noSkill
	}
	if t.found.Card == nil {
		return 0
	}

	selected := t.skills.Selected()
	if selected < 0 {
		return noSkill
	}

	id := t.found.Card.Skills[selected].ID
	if i := slices.IndexFunc(next.Skills, func(s card.Skill) bool { return s.ID == id }); i >= 0 {
		return i
	}
	return 0
}

func descriptionView(c *card.Card) kit.View {
	if c.Description == "" {
		return nil
	}
	return kit.NewText(human.Line(c.Description, 1500), theme.Body)
}

func section(title string, body ...kit.View) kit.View {
	heading := kit.NewLabel(title, theme.Section)
	return kit.Column(theme.Spacing, heading).Add(body...).PadEach(4, 0, 0, 0)
}

func (t *CardTab) skillsSection() kit.View {
	if len(t.found.Card.Skills) == 0 {
		return section("SKILLS", kit.NewText("The card lists none. You can still send a plain message.", theme.MutedBody))
	}
	return section("SKILLS", t.skills)
}

func (t *CardTab) findingsSection(findings []finding.Finding) kit.View {
	if len(findings) == 0 {
		return nil
	}

	cards := kit.Column(6)
	for _, found := range firstN(findings, maxFindings) {
		cards.Add(kit.FindingCard(found))
	}

	label := "See " + human.Count(len(findings), "finding") + " in Checks"
	showChecks := kit.NewButton(kit.Link, label, t.host.ShowChecks)
	return section("FINDINGS", cards, kit.Row(0, showChecks))
}

func (t *CardTab) drawSkill(p *kit.Pen, i int, r kit.Rect) {
	skill := &t.found.Card.Skills[i]
	p.OneLineRow(r, theme.Color{}, human.Line(skill.Name, 120), schemaSummary(skill))
}

// schemaSummary says which schemas a skill has, such as "in · out".
func schemaSummary(skill *card.Skill) string {
	var words []string
	switch {
	case skill.Input != nil && skill.Input.Origin == card.Inferred:
		words = append(words, "inferred")
	case skill.Input != nil:
		words = append(words, "in")
	}
	if skill.Output != nil {
		words = append(words, "out")
	}

	if len(words) == 0 {
		return "text"
	}
	return strings.Join(words, " · ")
}

func (t *CardTab) showSkill(index int) {
	t.skills.Select(index)

	skill := t.found.Card.Skills[index]
	pane := skillPane{
		host:         t.host,
		registry:     t.registry,
		agentID:      t.agent.ID,
		skill:        skill,
		requirements: t.found.Card.DescribeRequirements(skill.Requirements...),
	}
	t.detail.show(pane.build)
}

func (t *CardTab) showRaw() {
	t.skills.Select(noSkill)

	doc := t.found.Card.Doc
	t.detail.show(func() kit.View { return rawCardView(doc) })
}
