package kit

import (
	"strconv"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

const (
	daysPerWeek     = 7
	weeksShown      = 6
	dayWidth        = 30
	calendarPadding = 10
)

// monthGrid shows a row of weekday names above six weeks of days. Weeks start on Monday.
type monthGrid struct {
	control
	// cursor is the day that the keyboard is on. Its month is the one shown.
	cursor   time.Time
	onMoved  func()
	onPicked func(time.Time)
}

// ShowCalendar shows a calendar below a view, open at a day.
func ShowCalendar(anchor View, day time.Time, onPicked func(time.Time)) {
	grid := &monthGrid{cursor: time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.UTC)}
	grid.Init(grid)

	title := NewLabel("", theme.Strong)
	grid.onMoved = func() {
		title.SetText(grid.cursor.Format("January 2006"))
		invalidate()
	}
	grid.onMoved()

	previous := NewIconButton(IconLeft, "Previous month", func() { grid.moveMonths(-1) }).WithoutTabStop()
	next := NewIconButton(IconRight, "Next month", func() { grid.moveMonths(1) }).WithoutTabStop()
	header := Row(0, previous, Spacer(), title, Spacer(), next)
	content := Column(4, header, grid).Pad(calendarPadding, calendarPadding)

	popup := ShowPopupBelow(anchor, content, daysPerWeek*dayWidth+2*calendarPadding)
	grid.onPicked = func(day time.Time) {
		popup.Close()
		onPicked(day)
	}
}

func (g *monthGrid) moveDays(days int) {
	g.cursor = g.cursor.AddDate(0, 0, days)
	g.onMoved()
}

func (g *monthGrid) moveMonths(months int) {
	// Not every month has a day after the 28th, and AddDate would overflow into the next one.
	day := min(g.cursor.Day(), 28)
	g.cursor = g.cursor.AddDate(0, months, day-g.cursor.Day())
	g.onMoved()
}

// dayAt returns the day in a cell of the grid. Week 0 holds the first of the month.
func (g *monthGrid) dayAt(week, column int) time.Time {
	firstOfMonth := g.cursor.AddDate(0, 0, 1-g.cursor.Day())
	daysSinceMonday := (int(firstOfMonth.Weekday()) + 6) % daysPerWeek
	return firstOfMonth.AddDate(0, 0, week*daysPerWeek+column-daysSinceMonday)
}

func (g *monthGrid) focusTarget() fyne.Focusable { return g }

func (g *monthGrid) HeightFor(float32) float32 { return (1 + weeksShown) * theme.RowHeight }

func (g *monthGrid) Draw(p *Pen, _ fyne.Size) {
	for column := range daysPerWeek {
		weekday := g.dayAt(0, column).Format("Mon")[:2]
		drawCentred(p, calendarCell(0, column), weekday, theme.Caption)
	}

	today := time.Now().Format(time.DateOnly)
	for week := range weeksShown {
		for column := range daysPerWeek {
			day := g.dayAt(week, column)
			cell := calendarCell(1+week, column)

			style := theme.Body
			switch {
			case day.Equal(g.cursor):
				p.Fill(cell.Inset(1, 1), theme.Accent, theme.Radius)
				style = theme.Strong.WithColor(theme.OnAccent)
			case day.Format(time.DateOnly) == today:
				style = theme.Strong.WithColor(theme.Accent)
			case day.Month() != g.cursor.Month():
				style = theme.MutedBody
			}

			drawCentred(p, cell, strconv.Itoa(day.Day()), style)
		}
	}
}

func calendarCell(row, column int) Rect {
	return Rect{float32(column * dayWidth), float32(row * theme.RowHeight), dayWidth, theme.RowHeight}
}

func drawCentred(p *Pen, r Rect, text string, style theme.Style) {
	p.Text(r.Centre(TextWidth(text, style), r.H), text, style)
}

func (g *monthGrid) Tapped(event *fyne.PointEvent) {
	week := int(event.Position.Y/theme.RowHeight) - 1
	column := int(event.Position.X / dayWidth)
	if week >= 0 {
		g.onPicked(g.dayAt(week, column))
	}
}

func (g *monthGrid) TypedKey(key *fyne.KeyEvent) {
	if g.handleCommonKey(key) {
		return
	}
	if isActivationKey(key) {
		g.onPicked(g.cursor)
		return
	}

	switch key.Name {
	case fyne.KeyLeft:
		g.moveDays(-1)
	case fyne.KeyRight:
		g.moveDays(1)
	case fyne.KeyUp:
		g.moveDays(-daysPerWeek)
	case fyne.KeyDown:
		g.moveDays(daysPerWeek)
	case fyne.KeyPageUp:
		g.moveMonths(-1)
	case fyne.KeyPageDown:
		g.moveMonths(1)
	}
}
