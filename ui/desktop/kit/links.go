package kit

import (
	"slices"

	"fyne.io/fyne/v2"
)

// Disabled is what Fyne asks to decide whether Tab stops here, which it does only for links.
func (t *Text) Disabled() bool {
	return !slices.ContainsFunc(t.spans, func(span Span) bool { return span.Link != nil })
}

func (t *Text) focusTarget() fyne.Focusable {
	if t.Disabled() {
		return nil
	}
	return t
}

// TypedKey follows the link or, if there are several, asks which.
func (t *Text) TypedKey(key *fyne.KeyEvent) {
	if t.sharedKey(key) || !activates(key) {
		return
	}

	var links []MenuItem
	from := 0
	for _, span := range t.spans {
		if span.Link != nil {
			links = append(links, MenuItem{Label: t.text[from:span.End], Action: span.Link})
		}
		from = span.End
	}

	if len(links) == 1 {
		links[0].Action()
	} else {
		ShowMenu(t, links...)
	}
}
