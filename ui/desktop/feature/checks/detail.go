package checks

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/trafficview"
)

func fact(name string, value kit.View) kit.View {
	return kit.Row(0, kit.Fixed(72, kit.NewLabel(name, theme.Quiet)), kit.Grow(kit.Column(0, value))).AlignTop()
}

// showDetail says all that is known of an item, above its place in the card or its exchanges.
func (p *resultsPane) showDetail(item check.Problem) {
	result := item.Result
	title, _ := wordsOf(item)
	column := kit.Column(7, kit.Row(theme.Gap, kit.NewPill(badgeOf(item)), kit.Grow(kit.NewText(human.Line(title, 1200), theme.Strong))).AlignTop().PadEach(0, 0, 3, 0))
	for _, line := range []struct {
		name, text string
		style      theme.Style
	}{
		{"Rule", strings.TrimSuffix(cmp.Or(item.Rule, result.Rule.ID)+" · "+cmp.Or(item.Section, result.Rule.Section), " · "), theme.Code},
		{"Where", item.Place(), theme.Code},
		{"Why not", result.Skipped, theme.Body},
		{"Sent", result.Input.String(), theme.Code},
		{"Seen", human.Line(traffic.Gist(item.Evidence), 240), theme.Code},
		{"Fix", item.Fix, theme.Body},
	} {
		if line.text != "" {
			column.Add(fact(line.name, kit.NewText(human.Line(line.text, 1200), line.style)))
		}
	}

	if result.Input != nil && result.SkillID != "" {
		column.Add(fact("", kit.Row(0, kit.NewButton(kit.Link, "Open in the form", func() { p.view.host.OpenInput(result.SkillID, result.Input) }))))
	}

	p.detail.Set(kit.Column(0, kit.NewScroll(column.Pad(theme.Margin, 14)).UpTo(280)).Ruled(kit.Bottom), p.evidenceOf(item))
}

func (p *resultsPane) evidenceOf(item check.Problem) kit.View {
	c := p.view.bench.Client
	result := item.Result
	switch {
	case result.Topic != "" && c.Traffic.Count(result.Topic) > 0:
		exchanges := trafficview.New(trafficview.Source{
			Client: c, Tap: traffic.Tap{Agent: p.view.agent.ID, Topic: result.Topic}, Home: p.view.agent.Home(), Name: result.Rule.ID,
			Records: func() []traffic.Record { return c.Traffic.Of(result.Topic) },
		}, false)
		exchanges.CatchUp()
		return kit.Grow(exchanges)
	case item.Message != "" && (result.Group == check.Card || result.Group == check.Schemas):
		return content.Source(p.found.Source.Shown(), item.Pointer, badgeOf(item).Color)
	}

	return nil
}
