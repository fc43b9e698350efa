package compose

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/request"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// RetypeSecrets asks for the secrets that a stored run's request metadata lacks, and passes the result to send.
// It closes once send has succeeded.
func RetypeSecrets(masked string, send func(metadata string) error) {
	input := code.NewEditor(syntax.JSON, "").Rows(3, 12)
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
