package taps

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	headingHeight = 32
	// headingGap keeps the first row's highlight off the headings.
	headingGap = 4
	// The distance between lifelines. With less room than the least, only some lanes are shown.
	minLanePitch = 120
	maxLanePitch = 260
	maxBoxWidth  = 116
	// pagerWidth is kept at each side for the buttons that lead to the lanes out of sight.
	pagerWidth = 34
)

// sequence is the sequence diagram: a heading for each lane, above a list with a row for each arrow.
type sequence struct {
	kit.Base
	rows    *kit.List
	diagram *diagram

	// names holds a label for each lane in sight, which shows the whole of a long name under the pointer.
	names        []*kit.Label
	earlierLanes *kit.Button
	laterLanes   *kit.Button

	// firstLane is the leftmost lane in sight. The rest are as of the last draw.
	firstLane int
	laneCount int
	pitch     float32
	firstX    float32
}

func newSequence(onPicked func(arrow)) *sequence {
	s := new(sequence)
	s.Init(s)

	s.rows = kit.NewList(s.drawArrow)
	s.rows.RowHeight = arrowRowHeight
	s.rows.DrawBackdrop = s.drawLifelines
	s.rows.OnKey = s.handleKey
	s.rows.OnPicked = func(row int) {
		picked := s.diagram.arrows[row]
		s.revealLanes(picked.call)
		onPicked(picked)
	}

	s.earlierLanes = kit.NewButton(kit.SmallLink, "", func() { s.shiftLanes(1 - s.laneCount) }).WithIcon(kit.IconLeft)
	s.laterLanes = kit.NewButton(kit.SmallLink, "", func() { s.shiftLanes(s.laneCount - 1) }).WithIcon(kit.IconRight)

	return s
}

func (s *sequence) set(d *diagram) {
	if s.diagram == nil || s.diagram.ID != d.ID {
		s.firstLane = 0
	}

	s.diagram = d
	s.rows.SetCount(len(d.arrows))
}

// rowOf returns the row of a call's request, or of its reply if that is wanted and has come.
func (s *sequence) rowOf(a arrow) int {
	place := s.diagram.places[a.call]
	if a.isReply && place.replyRow < len(s.diagram.arrows) {
		return place.replyRow
	}

	return place.requestRow
}

func (s *sequence) handleKey(key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyLeft:
		s.shiftLanes(-1)
	case fyne.KeyRight:
		s.shiftLanes(1)
	default:
		return false
	}

	return true
}

func (s *sequence) shiftLanes(by int) {
	s.firstLane += by
	s.Refresh()
}

// revealLanes brings a call's agent into sight, and its caller too if both fit.
func (s *sequence) revealLanes(call int) {
	place := s.diagram.places[call]
	for _, lane := range []int{place.callerLane, place.agentLane} {
		s.firstLane = min(max(s.firstLane, lane-s.laneCount+1), lane)
	}

	s.Refresh()
}

// fitLanes decides which lanes are in sight, and where.
func (s *sequence) fitLanes(width float32) {
	total := len(s.diagram.lanes)

	var margin float32 = 12
	if float32(total)*minLanePitch > width {
		margin = pagerWidth
	}

	s.laneCount = min(max(int(width/minLanePitch), 2), total)
	if margin == pagerWidth {
		s.laneCount = min(max(int((width-2*margin)/minLanePitch), 2), total)
	}

	s.firstLane = max(min(s.firstLane, total-s.laneCount), 0)
	s.firstX = margin + maxBoxWidth/2
	s.pitch = min((width-2*s.firstX)/float32(max(s.laneCount-1, 1)), maxLanePitch)
}

func (s *sequence) isInSight(lane int) bool {
	return lane >= s.firstLane && lane < s.firstLane+s.laneCount
}

// laneX returns where a lane's lifeline is. For a lane out of sight, that is the nearer edge.
func (s *sequence) laneX(lane int) float32 {
	switch {
	case lane < s.firstLane:
		return 0
	case !s.isInSight(lane):
		return s.Size().Width - theme.Spacing
	default:
		return float32(int(s.firstX + float32(lane-s.firstLane)*s.pitch))
	}
}

// Draw implements kit.View.
func (s *sequence) Draw(p *kit.Pen, size fyne.Size) {
	if s.diagram == nil {
		return
	}

	s.fitLanes(size.Width)

	area := kit.Bounds(size)
	headings := area.CutTop(headingHeight)
	for lane := s.firstLane; s.isInSight(lane); lane++ {
		s.drawHeading(p, lane)
	}

	if before := s.firstLane; before > 0 {
		s.earlierLanes.SetLabel(human.Number(before))
		p.Child(s.earlierLanes, headings.CutLeft(pagerWidth).Inset(1, 6))
	}
	if after := len(s.diagram.lanes) - s.firstLane - s.laneCount; after > 0 {
		s.laterLanes.SetLabel(human.Number(after))
		p.Child(s.laterLanes, headings.CutRight(pagerWidth).Inset(1, 6))
	}

	area.CutTop(headingGap)
	p.Child(s.rows, area)
}

func (s *sequence) drawHeading(p *kit.Pen, lane int) {
	name := shortName(s.diagram.lanes[lane].name)
	nameWidth := kit.TextWidth(name, theme.Strong)

	// A long name may use the room between the lanes, but the outer ones must stay within the view.
	x := s.laneX(lane)
	room := min(s.pitch-theme.Spacing, 2*min(x-s.firstX, s.Size().Width-s.firstX-x)+maxBoxWidth+theme.Margin)
	width := min(max(nameWidth+theme.Margin, maxBoxWidth), room)

	box := kit.Rect{X: x - width/2, W: width, H: headingHeight}
	p.Fill(kit.Rect{X: x, Y: headingHeight, W: 1, H: headingGap}, theme.Border, 0)
	p.Rectangle(box, theme.Raised, theme.Border, theme.Radius)

	slot := lane - s.firstLane
	if slot == len(s.names) {
		s.names = append(s.names, kit.NewLabel("", theme.Strong))
	}

	s.names[slot].SetText(name)
	p.Child(s.names[slot], box.Centre(min(nameWidth, width-theme.Spacing), box.H))
}
