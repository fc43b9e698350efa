package kit

import (
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

const maxMessageLength = 600

// Notice shows a fault inline: its message, hint and details, and any actions that may resolve it.
func Notice(f *fault.Fault, color theme.Color, actions ...View) *Box {
	message := NewText(human.Line(f.Message, maxMessageLength), theme.Body.WithColor(color))
	notice := Column(4, message).Pad(12, 9).Tinted(color)

	if f.Hint != "" {
		notice.Add(NewText(f.Hint, theme.MutedBody))
	}

	if len(f.Details) > 0 {
		style := theme.ID
		style.Size = 11
		details := NewText(strings.Join(f.Details, "\n"), style)
		notice.Add(NewScroll(details).WithMaxHeight(176))
	}

	return notice.Add(Flow(14, actions...))
}

// ErrorNotice returns a red Notice for an error, or nil if the error is nil.
func ErrorNotice(err error, actions ...View) View {
	if err == nil {
		return nil
	}
	return Notice(fault.From(err), theme.Error, actions...)
}

// SignInButton returns a link that opens the sign-in panel, or nil if that would not resolve the fault.
func SignInButton(f *fault.Fault, open func()) View {
	switch {
	case !f.NeedsSignIn():
		return nil
	case f.Code == fault.Unreachable:
		return NewButton(Link, "Certificate settings…", open)
	case f.Origin != "":
		return NewButton(Link, "Review…", open)
	default:
		return NewButton(Link, "Sign in…", open)
	}
}

// FindingCard shows a finding, with any actions for it.
func FindingCard(f finding.Finding, actions ...View) *Box {
	severity := NewPill(SeverityBadge(f.Severity))
	message := NewText(human.Line(f.Message, maxMessageLength), theme.Body)
	header := Row(6, severity, Grow(message)).AlignTop()

	card := Column(3, header).Pad(10, 9).Card()
	if f.Pointer != "" {
		card.Add(NewText(human.Line(f.Pointer, 300), theme.ID))
	}
	if f.Fix != "" {
		card.Add(NewText(f.Fix, theme.Caption))
	}

	return card.Add(Flow(14, actions...))
}

// EmptyState returns the centred message that fills a pane which is empty or still loading.
func EmptyState(title, explanation string, actions ...View) View {
	heading := NewLabel(title, theme.Heading.WithColor(theme.Muted))

	column := Column(6, Spacer(), centred(heading)).Pad(32, 24)
	if explanation != "" {
		column.Add(centred(NewText(explanation, theme.MutedBody)))
	}
	if len(actions) > 0 {
		buttons := Row(theme.Spacing, actions...).Pad(0, 6)
		column.Add(centred(buttons))
	}
	column.Add(Spacer())

	return Grow(column)
}

func centred(view View) View { return Row(0, Spacer(), view, Spacer()) }
