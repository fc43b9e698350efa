package cardeditor

import (
	"errors"
	"fmt"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const shownFindings = 200

func (p *Page) showFindings() {
	review := p.review
	if review.Err == nil && len(review.Findings) == 0 {
		p.findings.Set(kit.Blank("No findings", "The card and its schemas are checked as you type."))
		return
	}

	column := kit.Column(theme.Gap).Pad(theme.Margin, 12)
	if review.Err != nil {
		column.Add(kit.Problem(review.Err, p.wayToError(review)))
	} else {
		column.Add(kit.NewLabel(human.Count(len(review.Findings), "finding"), theme.Strong))
	}

	for _, f := range review.Findings[:min(len(review.Findings), shownFindings)] {
		column.Add(kit.FindingCard(f, p.wayTo(f)))
	}

	p.findings.Set(kit.Grow(kit.NewScroll(column)))
}

func (p *Page) wayToError(review cardedit.Review) kit.View {
	if syntax, is := errors.AsType[*jsondoc.SyntaxError](review.Err); is {
		return p.wayTo(finding.Finding{Line: syntax.Line, Column: syntax.Column})
	}
	return nil
}

func (p *Page) wayTo(f finding.Finding) kit.View {
	return kit.NewButton(kit.SmallLink, fmt.Sprintf("Go to line %d", f.Line), func() { p.goTo(f.Line, f.Column) })
}
