package kit

import (
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// Notice is an inline message about a fault: its cause, a next step, the evidence, and ways forward.
func Notice(f *fault.Fault, tone theme.Color, actions ...View) *Box {
	notice := Column(4, NewText(human.Line(f.Message, 600), theme.Body.In(tone))).Pad(12, 9).Tinted(tone)
	if f.Hint != "" {
		notice.Add(NewText(f.Hint, theme.Quiet))
	}

	if len(f.Details) > 0 {
		small := theme.ID
		small.Size = 11
		notice.Add(NewScroll(NewText(strings.Join(f.Details, "\n"), small)).UpTo(176))
	}

	return notice.Add(Flow(14, actions...))
}

// Problem is a Notice of an error, or nothing if the error is nil.
func Problem(err error, actions ...View) View {
	if err == nil {
		return nil
	}
	return Notice(fault.From(err), theme.Bad, actions...)
}

// SignInButton is the way forward from a fault that needs the sign-in panel, or nil for any other.
func SignInButton(f *fault.Fault, open func()) View {
	switch {
	case !f.NeedsSignIn():
		return nil
	case f.Code == fault.Unreachable:
		return NewButton(Link, "Certificate settings…", open)
	case f.Origin != "":
		return NewButton(Link, "Review…", open)
	}
	return NewButton(Link, "Sign in…", open)
}

// FindingCard shows a finding, with any views that act on it.
func FindingCard(f finding.Finding, actions ...View) *Box {
	card := Column(3, Row(6, NewPill(SeverityBadge(f.Severity)), Grow(NewText(human.Line(f.Message, 600), theme.Body))).AlignTop()).Pad(10, 9).Card()
	if f.Pointer != "" {
		card.Add(NewText(human.Line(f.Pointer, 300), theme.ID))
	}
	if f.Fix != "" {
		card.Add(NewText(f.Fix, theme.Caption))
	}
	return card.Add(Flow(14, actions...))
}

// Blank is what a pane shows when it has nothing to show, or is waiting for it.
func Blank(title, explanation string, actions ...View) View {
	centred := func(view View) View { return Row(0, Spacer(), view, Spacer()) }
	blank := Column(6, Spacer(), centred(NewLabel(title, theme.Heading.In(theme.Muted))))
	if explanation != "" {
		blank.Add(centred(NewText(explanation, theme.Quiet)))
	}
	if len(actions) > 0 {
		blank.Add(centred(Row(theme.Gap, actions...).Pad(0, 6)))
	}
	return Grow(blank.Add(Spacer()).Pad(32, 24))
}
