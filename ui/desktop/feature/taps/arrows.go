package taps

import (
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	arrowRowHeight = 36
	// arrowY is how far below the top of its row an arrow is. Its label is above it.
	arrowY = 27

	barWidth = 8
	// trackPitch is how far to the right of one bar the next on its lifeline is.
	trackPitch = 5
	// loopWidth is how far the arrow of an agent that calls itself reaches.
	loopWidth = 34
)

var arrowStyle = theme.Style{Size: 12, Color: theme.Foreground}

// drawLifelines draws the lifelines and the bars of the lanes in sight, for the rows in sight.
func (s *sequence) drawLifelines(p *kit.Pen, first, count int, firstRow kit.Rect) {
	d := s.diagram
	height := s.rows.Size().Height

	// A bar is cut just out of sight, since a very tall shape is drawn badly.
	yOf := func(row int) float32 {
		row = min(max(row, first-1), first+count)
		return firstRow.Y + float32(row-first)*arrowRowHeight + arrowY
	}

	for lane := s.firstLane; s.isInSight(lane); lane++ {
		x := s.laneX(lane)
		p.Fill(kit.Rect{X: x, W: 1, H: height}, theme.Border, 0)

		for track, bars := range d.lanes[lane].tracks {
			for _, b := range barsIn(bars, first-1, first+count) {
				top := yOf(b.firstRow) - 2
				left := x - barWidth/2 + float32(track)*trackPitch
				area := kit.Rect{X: left, Y: top, W: barWidth, H: yOf(b.lastRow) + 3 - top}

				var outline theme.Color
				if track > 0 {
					outline = theme.Surface
					area = area.Inset(-1, -1)
				}
				p.Rectangle(area, barColor(d.Calls[b.call]), outline, 3)
			}
		}
	}
}

// edgeOf returns where an arrow meets a lane's bars at a row, on their left or their right.
func (s *sequence) edgeOf(lane, row int, isRight bool) float32 {
	const clearance = barWidth/2 + 2

	x := s.laneX(lane)
	if !isRight {
		return x - clearance
	}
	if !s.isInSight(lane) {
		return x + clearance
	}

	return x + clearance + float32(max(s.diagram.lanes[lane].busyTracks(row)-1, 0))*trackPitch
}

func (s *sequence) drawArrow(p *kit.Pen, row int, r kit.Rect) {
	a := s.diagram.arrows[row]
	call := s.diagram.Calls[a.call]
	place := s.diagram.places[a.call]

	leftLane := min(place.callerLane, place.agentLane)
	rightLane := max(place.callerLane, place.agentLane)
	line, labelArea := s.arrowAreas(leftLane, rightLane, row, r)

	label := requestLabel(call)
	marks := linkMarks(call)
	style := arrowStyle
	lineColor := theme.Muted

	if a.isReply {
		label = replyLabel(call)
		marks = answerMarks(call)
		lineColor = OutcomeBadge(call).Color
		style.Color = lineColor
	} else if call.IsOpen { // It has no reply to carry these yet.
		marks = append(marks, answerMarks(call)...)
	}

	label = s.nameHiddenEnds(a.call) + label
	if !a.isReply && len(call.Findings) > 0 {
		badge := kit.SeverityBadge(call.Findings[0].Severity)
		p.Icon(labelArea.CutLeft(14), badge.Icon, 12, badge.Color)
	}

	labelEnd := labelArea.X + min(markedWidth(label, style, marks), labelArea.W)
	s.fadeBarsBehind(p, labelArea, labelEnd, row)
	drawMarked(p, labelArea, label, style, marks)

	pointsRight := leftLane != rightLane && (place.agentLane == rightLane) != a.isReply
	drawLine(p, line, lineColor, a.isReply, pointsRight)
}

// fadeBarsBehind keeps a label readable where it crosses the bars of other calls.
func (s *sequence) fadeBarsBehind(p *kit.Pen, label kit.Rect, labelEnd float32, row int) {
	for lane := s.firstLane; s.isInSight(lane); lane++ {
		left := s.edgeOf(lane, row, false)
		isCrossed := left > label.X && left < labelEnd

		if isCrossed && s.diagram.lanes[lane].busyTracks(row) > 0 {
			behind := kit.Rect{X: left, Y: label.Y, W: s.edgeOf(lane, row, true) - left, H: label.H}
			p.Fill(behind, theme.Surface.WithOpacity(0.8), 0)
		}
	}
}

// nameHiddenEnds returns what goes before a label, to name the ends of its call that have no lane in sight.
func (s *sequence) nameHiddenEnds(index int) string {
	call := s.diagram.Calls[index]
	showsCaller := s.isInSight(s.diagram.places[index].callerLane)
	showsAgent := s.isInSight(s.diagram.places[index].agentLane)

	switch {
	case showsCaller && showsAgent:
		return ""
	case showsCaller:
		return briefName(call.Agent) + ": "
	case showsAgent:
		return briefName(call.Caller) + ": "
	default:
		return Route(call) + ": "
	}
}

// arrowAreas returns where the arrow between two lanes goes in a row, and where its label does.
func (s *sequence) arrowAreas(leftLane, rightLane, row int, r kit.Rect) (line, label kit.Rect) {
	const labelIndent = 12

	left := s.edgeOf(leftLane, row, true)
	right := s.edgeOf(rightLane, row, false)
	if leftLane == rightLane {
		right = left + loopWidth
	}

	line = kit.Rect{X: left, Y: r.Y + arrowY, W: right - left, H: 1}
	if !s.isInSight(leftLane) && s.laneX(leftLane) == s.laneX(rightLane) { // Both ends are beyond one edge.
		line.W = 0
		left = s.edgeOf(s.firstLane, row, true)
		leftLane = s.firstLane
	}

	// The label has the arrow's length, and may run on up to the next bar.
	labelEnd := r.W - theme.Margin
	for lane := max(leftLane+1, rightLane, s.firstLane); s.isInSight(lane); lane++ {
		if s.diagram.lanes[lane].busyTracks(row) > 0 {
			labelEnd = s.edgeOf(lane, row, false) - 2
			break
		}
	}

	return line, kit.Rect{X: left + labelIndent, Y: r.Y + 6, W: labelEnd - left - labelIndent, H: 18}
}

func drawLine(p *kit.Pen, line kit.Rect, color theme.Color, isDashed, pointsRight bool) {
	const headSize = 16

	if line.W <= 0 {
		return
	}

	if isDashed {
		p.Dashes(line, color)
	} else {
		p.Fill(line, color, 0)
	}

	head := kit.Rect{X: line.X - 4, Y: line.Y - headSize/2 + 1, W: headSize, H: headSize - 1}
	icon := kit.IconArrowheadLeft
	if pointsRight {
		head.X = line.X + line.W - headSize + 4
		icon = kit.IconArrowheadRight
	}

	p.Icon(head, icon, headSize-1, color)
}
