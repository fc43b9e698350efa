package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/theme"
)

// Badge is a word in a colour, perhaps with an icon.
type Badge struct {
	Icon  Icon
	Word  string
	Color theme.Color
}

var stateBadges = map[timeline.State]Badge{
	timeline.Sending:                       {IconSent, "Sending", theme.Accent},
	timeline.State(protocol.Submitted):     {IconRing, "Submitted", theme.Muted},
	timeline.State(protocol.Working):       {IconWorking, "Working", theme.Accent},
	timeline.State(protocol.InputRequired): {IconQuestion, "Input required", theme.Asks},
	timeline.State(protocol.AuthRequired):  {IconLock, "Auth required", theme.Asks},
	timeline.State(protocol.Completed):     {IconCheck, "Completed", theme.OK},
	timeline.State(protocol.Failed):        {IconClose, "Failed", theme.Bad},
	timeline.State(protocol.Rejected):      {IconClose, "Rejected", theme.Bad},
	timeline.State(protocol.Canceled):      {IconStopped, "Canceled", theme.Muted},
	timeline.State(protocol.Unknown):       {IconQuestion, "Unknown", theme.Warn},
	timeline.Interrupted:                   {IconPaused, "Interrupted", theme.Warn},
	timeline.Reconnecting:                  {IconWorking, "Reconnecting", theme.Warn},
	timeline.Connected:                     {IconRing, "Connected", theme.Accent},
	timeline.Disconnected:                  {IconStopped, "Disconnected", theme.Muted},
	timeline.Queued:                        {IconRing, "Queued", theme.Muted},
	timeline.Blocked:                       {IconStopped, "Blocked", theme.Warn},
	timeline.Skipped:                       {IconRight, "Skipped", theme.Muted},
	timeline.Partial:                       {IconAlert, "Partial", theme.Warn},
	timeline.Error:                         {IconAlert, "Error", theme.Bad},
}

// StateBadge is how a state looks, everywhere.
func StateBadge(state timeline.State) Badge { return stateBadges[state] }

// SeverityBadge is how a finding's severity looks, everywhere.
func SeverityBadge(severity finding.Severity) Badge {
	return map[finding.Severity]Badge{
		finding.Error:   {IconClose, "Error", theme.Bad},
		finding.Warning: {IconAlert, "Warning", theme.Warn},
		finding.Info:    {IconInfo, "Info", theme.Muted},
	}[severity]
}

const (
	badgePadding = 8
	badgeIcon    = 14
)

// Width is the width of the badge as a pill.
func (b Badge) Width() float32 {
	width := Measure(b.Word, theme.Caption) + 2*badgePadding
	if b.Icon != "" {
		width += badgeIcon - 1
	}
	return width
}

// Pill draws a badge at the left of an area.
func (p *Pen) Pill(r Rect, b Badge) {
	r = Rect{r.X, r.Y + (r.H-theme.PillHeight)/2, min(b.Width(), r.W), theme.PillHeight}
	p.Fill(r, b.Color.Tint(), theme.PillHeight)
	p.badge(r, b)
}

func (p *Pen) badge(r Rect, b Badge) {
	r = r.Inset(badgePadding, 0)
	if b.Icon != "" {
		r.X = r.X - 2
		r.W = r.W + 2
		p.Icon(r.CutLeft(badgeIcon), b.Icon, 11, b.Color)
		r.CutLeft(1)
	}

	p.Text(r, b.Word, theme.Caption.In(b.Color))
}

// Pill is a badge as a view.
type Pill struct {
	Base
	badge Badge
}

// NewPill makes a pill.
func NewPill(badge Badge) *Pill {
	badge.Word = human.Line(badge.Word, 60)
	p := &Pill{badge: badge}
	p.Init(p)
	return p
}

// SetBadge changes what the pill says.
func (p *Pill) SetBadge(badge Badge) { update(&p.badge, badge) }

// Width implements View.
func (p *Pill) Width() float32 { return p.badge.Width() }

// HeightFor implements View.
func (p *Pill) HeightFor(float32) float32 { return theme.PillHeight }

// Draw implements View.
func (p *Pill) Draw(pen *Pen, size fyne.Size) { pen.Pill(Whole(size), p.badge) }
