package cardeditor

import (
	"errors"
	"fmt"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const maxShownFindings = 200

func (p *Page) showFindings() {
	findings := p.review.Findings
	err := p.review.Err
	if err == nil && len(findings) == 0 {
		p.findings.Set(kit.EmptyState("No findings", "The card and its schemas are checked as you type."))
		return
	}

	column := kit.Column(theme.Spacing).Pad(theme.Margin, 12)
	if err != nil {
		column.Add(kit.ErrorNotice(err, p.goToErrorButton(err)))
	} else {
		column.Add(kit.NewLabel(human.Count(len(findings), "finding"), theme.Strong))
	}

	for _, found := range findings[:min(len(findings), maxShownFindings)] {
		column.Add(kit.FindingCard(found, p.goToButton(found.Line, found.Column)))
	}

	p.findings.Set(kit.Grow(kit.NewScroll(column)))
}

// goToErrorButton links to a syntax error. It is nil for any other error, which has no position.
func (p *Page) goToErrorButton(err error) kit.View {
	if syntaxErr, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		return p.goToButton(syntaxErr.Line, syntaxErr.Column)
	}
	return nil
}

func (p *Page) goToButton(line, column int) kit.View {
	label := fmt.Sprintf("Go to line %d", line)
	return kit.NewButton(kit.SmallLink, label, func() { p.goTo(line, column) })
}
