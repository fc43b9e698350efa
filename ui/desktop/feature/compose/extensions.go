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

func (n *extensionsNotice) refresh(c *Composer) {
	missing := strings.Join(c.missingExtensions(), ", ")
	n.SetShown(missing != "")
	if missing == n.shown {
		return
	}
	n.shown = missing

	warning := fault.New(fault.Usage, "The agent requires an extension: %s", missing)
	n.Set(kit.Notice(warning, theme.Warning, kit.NewButton(kit.Link, "Turn it on", c.TurnOnRequiredExtensions)))
}

func (c *Composer) missingExtensions() []string {
	return c.card.MissingExtensions(c.editor().extras.ExtensionURIs())
}

// TurnOnRequiredExtensions adds the extensions that the card requires to the request being written.
func (c *Composer) TurnOnRequiredExtensions() {
	extras := &c.editor().extras
	extras.Extensions = strings.Join(append(extras.ExtensionURIs(), c.missingExtensions()...), " ")

	c.showExtras()
	c.edited()
}
