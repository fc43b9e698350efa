package kit

import (
	"strconv"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

const dayCell = 30

// monthGrid is six weeks of days, from Monday.
type monthGrid struct {
	control
	day    time.Time // The one under the keyboard, whose month is shown.
	moved  func()
	picked func(time.Time)
}

// ShowCalendar hangs a calendar from a view, open at a day.
func ShowCalendar(anchor View, day time.Time, picked func(time.Time)) {
	grid := &monthGrid{day: time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.UTC)}
	grid.Init(grid)
	title := NewLabel("", theme.Strong)
	grid.moved = func() {
		title.SetText(grid.day.Format("January 2006"))
		invalidate()
	}

	grid.moved()
	popup := ShowBelow(anchor, Column(4, Row(0,
		NewIconButton(IconLeft, "Previous month", func() { grid.move(-1, 0) }).ForMouse(), Spacer(), title, Spacer(),
		NewIconButton(IconRight, "Next month", func() { grid.move(1, 0) }).ForMouse(),
	), grid).Pad(10, 10), 7*dayCell+20)

	grid.picked = func(day time.Time) {
		popup.Close()
		picked(day)
	}
}

func (g *monthGrid) move(months, days int) {
	if months != 0 { // The 31st has no neighbour in every month.
		days = min(g.day.Day(), 28) - g.day.Day()
	}
	g.day = g.day.AddDate(0, months, days)
	g.moved()
}

func (g *monthGrid) dayAt(cell int) time.Time {
	first := g.day.AddDate(0, 0, 1-g.day.Day())
	return first.AddDate(0, 0, cell-(int(first.Weekday())+6)%7)
}

func (g *monthGrid) focusTarget() fyne.Focusable { return g }
func (g *monthGrid) HeightFor(float32) float32   { return 7 * theme.RowHeight }

func (g *monthGrid) Draw(p *Pen, _ fyne.Size) {
	today := time.Now().Format(time.DateOnly)
	for cell := -7; cell < 42; cell++ {
		day := g.dayAt(cell)
		r := Rect{float32((cell + 7) % 7 * dayCell), float32((cell + 7) / 7 * theme.RowHeight), dayCell, theme.RowHeight}
		label := strconv.Itoa(day.Day())
		style := theme.Body
		switch {
		case cell < 0:
			label = day.Format("Mon")[:2]
			style = theme.Caption
		case day.Equal(g.day):
			p.Fill(r.Inset(1, 1), theme.Accent, theme.Radius)
			style = theme.Strong.In(theme.OnAccent)
		case day.Format(time.DateOnly) == today:
			style = theme.Strong.In(theme.Accent)
		case day.Month() != g.day.Month():
			style = theme.Quiet
		}

		p.Text(r.Centre(Measure(label, style), r.H), label, style)
	}
}

func (g *monthGrid) Tapped(event *fyne.PointEvent) {
	if week := int(event.Position.Y/theme.RowHeight) - 1; week >= 0 {
		g.picked(g.dayAt(week*7 + int(event.Position.X/dayCell)))
	}
}

func (g *monthGrid) TypedKey(key *fyne.KeyEvent) {
	days := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1, fyne.KeyUp: -7, fyne.KeyDown: 7}
	months := map[fyne.KeyName]int{fyne.KeyPageUp: -1, fyne.KeyPageDown: 1}
	switch {
	case g.sharedKey(key):
	case activates(key):
		g.picked(g.day)
	default:
		g.move(months[key.Name], days[key.Name])
	}
}
