package compose

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// footer is the row of buttons under the editor.
type footer struct {
	*kit.Box
	// hint shows the number of problems or, if there are none, the shortcut that sends.
	hint       *kit.Label
	sendAnyway *kit.Button
	fillSample *kit.Button
	save       *kit.Button
}

func newFooter(c *Composer) *footer {
	f := &footer{
		hint:       kit.NewLabel("", theme.Caption),
		sendAnyway: kit.NewButton(kit.SmallLink, "Send anyway", func() { c.send(sendAnyway) }),
		fillSample: kit.NewButton(kit.Secondary, "Fill sample", c.FillSample),
		save:       kit.NewButton(kit.Secondary, "Save", c.ShowSaved),
	}

	send := kit.NewButton(kit.Primary, "Send", c.Send)
	status := kit.Column(0, f.hint, kit.Row(0, f.sendAnyway))
	row := kit.Row(theme.Spacing, send, kit.Grow(status), f.fillSample, f.save)
	f.Box = row.Pad(theme.Margin, 5).WithMinHeight(51).WithHairlines(kit.Top)

	return f
}

func (f *footer) refresh(e *editor) {
	problems := e.problemCount()
	if problems > 0 {
		f.hint.SetText(human.Count(problems, "problem"))
	} else {
		f.hint.SetText(kit.ShortcutLabel(fyne.KeyReturn))
	}

	f.sendAnyway.SetShown(problems > 0)
	f.fillSample.SetShown(e.schema != nil)
}
