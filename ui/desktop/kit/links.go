package kit

import (
	"slices"

	"fyne.io/fyne/v2"
)

// Disabled tells Fyne whether Tab skips the text. Tab only stops at a text with links.
func (t *Text) Disabled() bool { return !t.hasLinks() }

func (t *Text) hasLinks() bool {
	return slices.ContainsFunc(t.body.spans, func(s span) bool { return s.onTapped != nil })
}

func (t *Text) focusTarget() fyne.Focusable {
	if !t.hasLinks() {
		return nil
	}
	return t
}

// TypedKey follows the link for Enter or Space. If there are several links, it asks which.
func (t *Text) TypedKey(key *fyne.KeyEvent) {
	if t.handleCommonKey(key) || !isActivationKey(key) {
		return
	}

	links := t.linkMenuItems()
	if len(links) == 1 {
		links[0].Action()
		return
	}

	ShowMenu(t, links...)
}

func (t *Text) linkMenuItems() []MenuItem {
	var items []MenuItem
	start := 0
	for _, span := range t.body.spans {
		if span.onTapped != nil {
			items = append(items, MenuItem{Label: string(t.body.text[start:span.end]), Action: span.onTapped})
		}
		start = span.end
	}

	return items
}
