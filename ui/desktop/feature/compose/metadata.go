package compose

import (
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/request"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// requestMetadata is the input for the request's own metadata. It sits above the footer, where a long form cannot
// scroll it out of sight, and is only a link until it is used.
type requestMetadata struct {
	*kit.Box
	composer *Composer
	link     *kit.Box
	field    *kit.Box
	input    *kit.Input

	// isSite is set for a site agent, whose requests have no place for metadata of their own.
	isSite bool
}

func newRequestMetadata(c *Composer) *requestMetadata {
	m := &requestMetadata{composer: c}

	m.input = kit.NewInput(`{"user_id": "u-1"}`).MultiLine(1, 4).Monospace()
	m.input.OnChanged = m.save

	heading := kit.Row(6,
		kit.NewLabel("Request metadata", theme.Body),
		kit.Grow(kit.NewLabel("also sent with each reply", theme.Caption)),
		kit.NewIconButton(kit.IconClose, "Remove the request metadata", m.remove),
	)

	m.field = kit.Column(3, heading, m.input).Pad(theme.Margin, theme.Spacing).WithHairlines(kit.Top)
	m.link = kit.Row(0, kit.NewButton(kit.Link, "+ Request metadata", m.open)).Pad(theme.Margin, 6)
	m.Box = kit.Column(0, m.link, kit.Hidden(m.field))

	return m
}

func (m *requestMetadata) load(text string) {
	m.input.SetText(text)
	m.input.SetInvalid(false)
	m.setOpen(strings.TrimSpace(text) != "")
}

// setSite withdraws the offer from a site agent. What is set stays in sight, so that it can be removed.
func (m *requestMetadata) setSite(isSite bool) {
	m.isSite = isSite
	m.setOpen(m.field.Visible())
}

func (m *requestMetadata) setOpen(open bool) {
	m.field.SetShown(open)
	m.link.SetShown(!open && !m.isSite)
}

func (m *requestMetadata) open() {
	m.setOpen(true)
	kit.Focus(m.input)
}

func (m *requestMetadata) remove() {
	m.load("")
	m.save("")
	kit.Focus(m.composer.body)
}

// check points the user to the input if it does not hold a JSON object.
func (m *requestMetadata) check() error {
	_, err := request.ObjectText("The request metadata", m.input.Text())
	if err != nil {
		m.input.SetInvalid(true)
		kit.Focus(m.input)
	}

	return err
}

func (m *requestMetadata) save(text string) {
	m.input.SetInvalid(false)
	m.composer.editor().extras.RequestMetadata = text
	m.composer.edited()
}

// RetypeSecrets asks for the secrets that a stored run's request metadata lacks, and passes the result to send.
// It closes once send has succeeded.
func RetypeSecrets(masked string, send func(metadata string) error) {
	input := kit.NewInput("").MultiLine(3, 12).Monospace()
	input.SetText(masked)
	outcome := kit.Column(0)

	var dialog *kit.Popup
	submit := func() {
		metadata, err := request.ObjectText("The request metadata", input.Text())
		if err == nil && metadata == "" {
			err = fault.New(fault.Usage, "The request metadata is empty").WithHint("Type {} to send none.")
		}
		if err == nil {
			err = send(metadata)
		}
		if err != nil {
			outcome.Set(kit.ErrorNotice(err))
			kit.Focus(input)

			return
		}

		dialog.Close()
	}

	const explanation = "This run's secrets were not stored. Type each one in place of its " + secret.Masked + "."
	buttons := kit.Row(theme.Spacing,
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() }),
		kit.NewButton(kit.Primary, "Send with this metadata", submit),
	)
	content := kit.Column(12,
		kit.NewLabel("Request metadata", theme.Heading),
		kit.NewText(explanation, theme.Caption),
		input,
		outcome,
		buttons,
	)

	dialog = kit.ShowDialog(content.Pad(20, 18), 520)
	dialog.OnSubmit = submit
}
