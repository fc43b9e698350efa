package compose

import (
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// extensionsNotice names the extensions that the card requires, for as long as the request does not ask for them.
type extensionsNotice struct {
	*kit.Box
	// shown is the list on screen.
	shown string
}

func newExtensionsNotice() *extensionsNotice {
	return &extensionsNotice{Box: kit.Hidden(kit.Column(0))}
}

func (n *extensionsNotice) refresh(uris []string, turnOn func()) {
	missing := strings.Join(uris, ", ")
	n.SetShown(missing != "")
	if missing == n.shown {
		return
	}
	n.shown = missing

	warning := fault.New(fault.Usage, "The agent requires an extension: %s", missing)
	n.Set(kit.Notice(warning, theme.Warning, kit.NewButton(kit.Link, "Turn it on", turnOn)))
}
