package work

import (
	"time"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/content"
)

// A text that gains more than a screenful between two refreshes cannot be read as it passes, and drawing a whole
// new screen each time would take the CPU from the stream. So it is shown less often, until it slows or ends.
const (
	screenfulBytes = 4 << 10
	floodInterval  = 400 * time.Millisecond
)

// growingText holds a content.Growing, which only the UI thread may touch.
type growingText struct {
	*kit.Box
	view *content.Growing

	latest     string
	shownBytes int
	held       loop.Timer
}

func (g *growingText) setText(text string, isActive bool) {
	g.latest = text

	isFlood := isActive && len(text)-g.shownBytes > screenfulBytes
	switch {
	case !isFlood:
		g.showLatest()
	case !g.held.IsPending():
		g.held.Start(floodInterval, g.showLatest)
	}
}

func (g *growingText) showLatest() {
	g.held.Stop()

	if g.view == nil {
		g.view = content.NewGrowing()
		g.Set(g.view)
	}

	g.shownBytes = len(g.latest)
	g.view.SetText(g.latest)
}

// growing returns the one view of a text, however long that gets. IsActive is set while more may be added to it.
func (c *Cache) growing(key Key, text string, isActive bool) kit.View {
	view := c.View(key, func() kit.View { return &growingText{Box: kit.Column(0)} })
	if holder, ok := view.(*growingText); ok {
		c.updates = append(c.updates, func() { holder.setText(text, isActive) })
	}

	return view
}
