package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/theme"
)

// Badge is a coloured word with an optional icon.
type Badge struct {
	Icon  Icon
	Label string
	Color theme.Color
}

var stateBadges = map[timeline.State]Badge{
	timeline.Sending:                       {IconSent, "Sending", theme.Accent},
	timeline.State(protocol.Submitted):     {IconRing, "Submitted", theme.Muted},
	timeline.State(protocol.Working):       {IconWorking, "Working", theme.Accent},
	timeline.State(protocol.InputRequired): {IconQuestion, "Input required", theme.NeedsInput},
	timeline.State(protocol.AuthRequired):  {IconLock, "Auth required", theme.NeedsInput},
	timeline.State(protocol.Completed):     {IconCheck, "Completed", theme.Success},
	timeline.State(protocol.Failed):        {IconClose, "Failed", theme.Error},
	timeline.State(protocol.Rejected):      {IconClose, "Rejected", theme.Error},
	timeline.State(protocol.Canceled):      {IconStopped, "Canceled", theme.Muted},
	timeline.State(protocol.Unknown):       {IconQuestion, "Unknown", theme.Warning},
	timeline.Interrupted:                   {IconPaused, "Interrupted", theme.Warning},
	timeline.Reconnecting:                  {IconWorking, "Reconnecting", theme.Warning},
	timeline.Connected:                     {IconRing, "Connected", theme.Accent},
	timeline.Answered:                      {IconStopped, "Answered", theme.Muted},
	timeline.Disconnected:                  {IconStopped, "Disconnected", theme.Muted},
	timeline.Queued:                        {IconRing, "Queued", theme.Muted},
	timeline.Blocked:                       {IconStopped, "Blocked", theme.Warning},
	timeline.Skipped:                       {IconRight, "Skipped", theme.Muted},
	timeline.Partial:                       {IconAlert, "Partial", theme.Warning},
	timeline.Error:                         {IconAlert, "Error", theme.Error},
}

var severityBadges = map[finding.Severity]Badge{
	finding.Error:   {IconClose, "Error", theme.Error},
	finding.Warning: {IconAlert, "Warning", theme.Warning},
	finding.Info:    {IconInfo, "Info", theme.Muted},
}

// StateBadge returns the badge that shows a state throughout the window.
func StateBadge(state timeline.State) Badge { return stateBadges[state] }

// SeverityBadge returns the badge that shows a finding's severity throughout the window.
func SeverityBadge(severity finding.Severity) Badge { return severityBadges[severity] }

// The badges of a call that a tap did not simply pass on.
var (
	InjectedBadge = Badge{Label: "injected fault", Color: theme.Warning}
	MockedBadge   = Badge{Label: "mocked", Color: theme.NeedsInput}
)

// TapBadges returns the badges for what a tap did to a call, given the fault that it injected, if any.
func TapBadges(injected string, isMocked bool) (badges []Badge) {
	if injected != "" {
		badges = append(badges, InjectedBadge)
	}
	if isMocked {
		badges = append(badges, MockedBadge)
	}

	return badges
}

// EnvironmentBadge returns the badge that shows an environment throughout the window.
func EnvironmentBadge(name string, isProduction bool) Badge {
	const maxNameLength = 20

	if isProduction {
		return Badge{Icon: IconAlert, Label: human.Line(name, maxNameLength), Color: theme.Error}
	}

	return Badge{Label: human.Line(name, maxNameLength), Color: theme.Accent}
}

const (
	badgePadding   = 8
	badgeIconWidth = 14
	// badgeIconOverhang is how far the icon reaches into the padding.
	badgeIconOverhang = 2
	badgeIconSpacing  = 1
)

// Width returns the width of the badge when it is drawn as a pill.
func (b Badge) Width() float32 {
	width := TextWidth(b.Label, theme.Caption) + 2*badgePadding
	if b.Icon != "" {
		width += badgeIconWidth + badgeIconSpacing - badgeIconOverhang
	}
	return width
}

// Pill draws a badge at the left of an area.
func (p *Pen) Pill(r Rect, b Badge) {
	pill := Rect{
		X: r.X,
		Y: r.Y + (r.H-theme.PillHeight)/2,
		W: min(b.Width(), r.W),
		H: theme.PillHeight,
	}
	p.Fill(pill, b.Color.Tint(), theme.PillHeight)

	content := pill.Inset(badgePadding, 0)
	if b.Icon != "" {
		content.X -= badgeIconOverhang
		content.W += badgeIconOverhang
		p.Icon(content.CutLeft(badgeIconWidth), b.Icon, 11, b.Color)
		content.CutLeft(badgeIconSpacing)
	}

	p.Text(content, b.Label, theme.Caption.WithColor(b.Color))
}

// Pill is a view that shows a badge.
type Pill struct {
	Base
	badge Badge
}

// NewPill makes a pill.
func NewPill(badge Badge) *Pill {
	badge.Label = human.Line(badge.Label, 60)

	p := &Pill{badge: badge}
	p.Init(p)
	return p
}

// NewEnvironmentPill makes a pill that is hidden until SetEnvironment gives it a name.
func NewEnvironmentPill() *Pill { return Hidden(NewPill(Badge{})) }

// SetEnvironment shows an environment, or hides the pill if the name is empty.
func (p *Pill) SetEnvironment(name string, isProduction bool) {
	p.SetBadge(EnvironmentBadge(name, isProduction))
	p.SetShown(name != "")
}

// SetBadge changes the badge.
func (p *Pill) SetBadge(badge Badge) { update(&p.badge, badge) }

// Width implements View.
func (p *Pill) Width() float32 { return p.badge.Width() }

// HeightFor implements View.
func (p *Pill) HeightFor(float32) float32 { return theme.PillHeight }

// Draw implements View.
func (p *Pill) Draw(pen *Pen, size fyne.Size) { pen.Pill(Bounds(size), p.badge) }
