package checks

import (
	"cmp"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/trafficview"
)

// maxDetailLength is the length at which a heading or a fact is cut short.
const maxDetailLength = 1200

func detailHeading(badge kit.Badge, title string) *kit.Box {
	text := kit.NewText(human.Line(title, maxDetailLength), theme.Strong)
	return kit.Row(theme.Spacing, kit.NewPill(badge), kit.Grow(text)).AlignTop()
}

func factRow(name string, value kit.View) kit.View {
	nameCell := kit.FixedWidth(72, kit.NewLabel(name, theme.MutedBody))
	valueCell := kit.Grow(kit.Column(0, value))
	return kit.Row(0, nameCell, valueCell).AlignTop()
}

// textFact returns nil, which a box skips, if the text is empty.
func textFact(name, text string, style theme.Style) kit.View {
	if text == "" {
		return nil
	}
	return factRow(name, kit.NewText(human.Line(text, maxDetailLength), style))
}

// factsPanel is the upper part of a detail. It scrolls, to leave room for the evidence below it.
func factsPanel(facts *kit.Box) kit.View {
	scroll := kit.NewScroll(facts.Pad(theme.Margin, 14)).WithMaxHeight(280)
	return kit.Column(0, scroll).WithHairlines(kit.Bottom)
}

// showDetail shows everything that is known about an item, above its evidence.
func (p *resultsPane) showDetail(item check.Problem) {
	result := item.Trial
	title, _ := describeItem(item)
	evidence := human.Line(traffic.TrimEnvelope(item.Evidence), 240)

	rule := cmp.Or(item.Rule, result.Rule.ID)
	if section := cmp.Or(item.Section, result.Rule.Section); section != "" {
		rule += " · " + section
	}

	facts := kit.Column(7,
		detailHeading(itemBadge(item), title).PadEach(0, 0, 3, 0),
		textFact("Rule", rule, theme.Code),
		textFact("Where", item.Location(), theme.Code),
		textFact("Reason", result.Skipped, theme.Body),
		textFact("Sent", result.Input.String(), theme.Code),
		textFact("Seen", evidence, theme.Code),
		textFact("Fix", item.Fix, theme.Body),
	)

	if result.Input != nil && result.SkillID != "" {
		open := kit.NewButton(kit.Link, "Open in the form", func() {
			p.view.host.OpenInput(result.SkillID, result.Input)
		})
		facts.Add(factRow("", kit.Row(0, open)))
	}

	p.detail.Set(factsPanel(facts), p.evidenceView(item))
}

// evidenceView returns an item's exchanges, or the card with the flawed value marked, or nil.
func (p *resultsPane) evidenceView(item check.Problem) kit.View {
	result := item.Trial
	hasExchanges := result.Topic != "" && p.view.bench.Client.Traffic.Count(result.Topic) > 0
	if hasExchanges {
		return kit.Grow(p.exchangesView(item))
	}

	isAboutCard := result.Group == check.Card || result.Group == check.Schemas
	if isAboutCard && item.Message != "" {
		return content.MarkedSource(p.found.Source.ActiveData(), item.Pointer, itemBadge(item).Color)
	}

	return nil
}

func (p *resultsPane) exchangesView(item check.Problem) kit.View {
	client := p.view.bench.Client
	topic := item.Trial.Topic
	source := trafficview.Source{
		Client:     client,
		Capture:    traffic.Capture{Agent: p.view.agent.ID, Topic: topic},
		AccountID:  p.view.agent.AccountID(),
		ExportName: item.Trial.Rule.ID,
		Records:    func() []traffic.Record { return client.Traffic.Records(topic) },
	}

	exchanges := trafficview.New(source, false)
	exchanges.CatchUp()

	return exchanges
}
