package kit

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// TabStripHeight is the height of a TabStrip, with the hairline below it.
const TabStripHeight = 32

const (
	minTabWidth   = 124
	maxTabWidth   = 240
	tabPadding    = 14
	tabDotWidth   = dotSize + 6
	tabCloseWidth = 28
	// tabListWidth is the width of the button that lists the tabs when they do not all fit.
	tabListWidth = 28
)

// StripTab is one tab of a TabStrip.
type StripTab struct {
	Label string
	// Dot is the colour of the dot before the label, or none.
	Dot theme.Color
	// IsPreview sets the label in italics.
	IsPreview bool
}

func (t StripTab) width() float32 {
	width := tabPadding + TextWidth(t.Label, theme.Body) + tabCloseWidth + 2
	if !t.Dot.IsZero() {
		width += tabDotWidth
	}

	return min(round(width), maxTabWidth)
}

// TabStrip is a row of tabs that can be closed and dragged. If they do not fit, they shrink. If that is not
// enough, the wheel moves through them, and a button lists them all. It only reports what the user asks for.
type TabStrip struct {
	Base
	// OnPicked is called for a click, and OnKept for a double click.
	OnPicked func(index int)
	OnKept   func(index int)
	// OnClosed is called for the tab's button and for a middle click.
	OnClosed func(index int)
	// OnMoved is called when a tab is dropped, with the index that it should get in this strip or its neighbour.
	OnMoved func(index int, to *TabStrip, toIndex int)
	// Menu returns a tab's items, for a right click.
	Menu func(index int) []MenuItem
	// Neighbour is another strip that tabs can be dragged to, or nil.
	Neighbour *TabStrip

	tabs     []StripTab
	selected int
	emphasis TabEmphasis
	list     *IconButton

	// first is the first tab in sight, and areas has the area of each from there on.
	first int
	areas []Rect
	// revealedAt is the strip's width when the selected tab was last brought into sight, or zero.
	revealedAt float32

	hovered      int
	closeHovered bool
	// pressed is the tab on which the primary button went down, or -1.
	pressed int
	// dropIndex is the tab before which a dragged one would land, or -1.
	dropIndex   int
	lastTapped  int
	lastTapTime time.Time
}

// TabEmphasis is how a strip marks its selected tab.
type TabEmphasis uint8

// A strip is either the only one, or one of two of which one has the focus.
const (
	OnlyStrip TabEmphasis = iota
	FocusedStrip
	UnfocusedStrip
)

// NewTabStrip makes an empty strip.
func NewTabStrip() *TabStrip {
	s := &TabStrip{selected: -1, hovered: -1, pressed: -1, dropIndex: -1}
	s.list = NewIconButton(IconDown, "List the tabs", s.showList).WithoutTabStop()
	s.Init(s)

	return s
}

// SetTabs replaces the tabs.
func (s *TabStrip) SetTabs(tabs []StripTab, selected int, emphasis TabEmphasis) {
	if selected != s.selected || len(tabs) != len(s.tabs) {
		s.revealedAt = 0
	}
	if !slices.Equal(tabs, s.tabs) {
		s.tabs = tabs
		invalidate()
	}

	update(&s.selected, selected)
	update(&s.emphasis, emphasis)
}

// Tabs returns the tabs, including those out of sight, and the index of the selected one.
func (s *TabStrip) Tabs() (tabs []StripTab, selected int) { return s.tabs, s.selected }

// TabArea returns where a tab is in the strip, or nothing if it is out of sight.
func (s *TabStrip) TabArea(index int) Rect {
	if index < s.first || index >= s.first+len(s.areas) {
		return Rect{}
	}

	return s.areas[index-s.first]
}

// HeightFor implements View.
func (s *TabStrip) HeightFor(float32) float32 { return TabStripHeight }

// Draw implements View.
func (s *TabStrip) Draw(p *Pen, size fyne.Size) {
	s.layOut(size.Width)

	for i, area := range s.areas {
		s.drawTab(p, s.first+i, area)
	}

	if len(s.areas) < len(s.tabs) {
		bounds := Bounds(size)
		p.Child(s.list, bounds.CutRight(tabListWidth).Centre(theme.PillHeight, theme.PillHeight))
	}

	if s.dropIndex >= 0 {
		p.Fill(Rect{X: max(s.edgeBefore(s.dropIndex)-2, 0), W: 2, H: size.Height}, theme.Accent, 0)
	}
}

// layOut chooses the tabs that are in sight, and their areas.
func (s *TabStrip) layOut(room float32) {
	widths, fit := s.shrunkWidths(room)
	if fit {
		s.first = 0
	} else {
		widths = s.scrolledWidths(room)
	}

	s.areas = s.areas[:0]
	rest := Rect{W: room, H: TabStripHeight}
	for _, width := range widths {
		s.areas = append(s.areas, rest.CutLeft(width))
	}
}

// shrunkWidths narrows the widest tabs until all fit, and reports whether they do.
func (s *TabStrip) shrunkWidths(room float32) (widths []float32, fit bool) {
	const step = 4

	for _, tab := range s.tabs {
		widths = append(widths, tab.width())
	}

	for limit := float32(maxTabWidth); limit >= minTabWidth; limit -= step {
		var total float32
		for i := range widths {
			widths[i] = min(widths[i], limit)
			total += widths[i]
		}

		if total <= room {
			return widths, true
		}
	}

	return widths, len(widths) == 0
}

// scrolledWidths shares the room among as many tabs as fit, and moves first to suit them.
func (s *TabStrip) scrolledWidths(width float32) []float32 {
	room := width
	if len(s.tabs) > 1 {
		room -= tabListWidth
	}

	count := clamp(int(room/minTabWidth), 1, len(s.tabs))
	if s.revealedAt != width {
		s.revealedAt = width
		s.first = clamp(s.first, s.selected-count+1, s.selected)
	}
	s.first = clamp(s.first, 0, len(s.tabs)-count)

	return slices.Repeat([]float32{float32(int(max(room, 0)) / count)}, count)
}

func (s *TabStrip) drawTab(p *Pen, index int, r Rect) {
	tab := s.tabs[index]
	style := theme.MutedBody
	style.Font.Italic = tab.IsPreview

	switch index {
	case s.selected:
		p.Fill(r, theme.Surface, 0)
		if s.emphasis != UnfocusedStrip {
			style.Color = theme.Foreground
		}
		if s.emphasis == FocusedStrip {
			p.Fill(Rect{X: r.X, W: r.W, H: 2}, theme.Accent, 0)
		}
	case s.hovered:
		p.Fill(r, theme.Hover, 0)
	}

	p.Fill(Rect{X: r.X + r.W - 1, W: 1, H: r.H}, theme.Border, 0)

	closeArea := r.CutRight(tabCloseWidth).Centre(18, 18)
	if index == s.hovered && s.closeHovered {
		p.Fill(closeArea, theme.Foreground.WithOpacity(0.12), 4)
	}
	p.Icon(closeArea, IconClose, 10, style.Color)

	r.CutLeft(tabPadding)
	if !tab.Dot.IsZero() {
		p.Dot(r.CutLeft(dotSize), tab.Dot)
		r.CutLeft(tabDotWidth - dotSize)
	}
	p.Text(r, tab.Label, style)
}

// edgeBefore returns where the tabs before an index end.
func (s *TabStrip) edgeBefore(index int) float32 {
	count := min(index-s.first, len(s.areas))
	if count <= 0 {
		return 0
	}

	return s.areas[count-1].X + s.areas[count-1].W
}

func (s *TabStrip) showList() {
	items := make([]MenuItem, len(s.tabs))
	for i, tab := range s.tabs {
		items[i] = MenuItem{Label: tab.Label, Checked: i == s.selected, Action: func() { s.pick(i) }}
	}

	showMenu(areaInWindow(s.list), 0, s.selected, items)
}

func (s *TabStrip) pick(index int) {
	if index < len(s.tabs) { // A tab may have closed while the list was open.
		update(&s.revealedAt, 0)
		s.OnPicked(index)
	}
}
