package compose

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// footer is the row of buttons under the editor.
type footer struct {
	*kit.Box
	composer     *Composer
	hint         *kit.Label
	anyway, fill *kit.Button
	save         *kit.Button
	// samples counts the clicks on Fill sample, so that each gives another.
	samples uint64
}

func newFooter(c *Composer) *footer {
	f := &footer{composer: c, hint: kit.NewLabel("", theme.Caption)}
	f.anyway = kit.NewButton(kit.SmallLink, "Send anyway", func() { c.send(sendAnyway) })
	f.fill = kit.NewButton(kit.Secondary, "Fill sample", c.FillSample)
	f.save = kit.NewButton(kit.Secondary, "Save", c.ShowSaved)
	f.Box = kit.Row(theme.Gap, kit.NewButton(kit.Primary, "Send", c.Send), kit.Grow(kit.Column(0, f.hint, kit.Row(0, f.anyway))), f.fill, f.save).
		Pad(theme.Margin, 5).AtLeast(51).Ruled(kit.Top)
	return f
}

func (f *footer) refresh(e *editor) {
	problems := e.problems()
	f.anyway.SetShown(problems > 0)
	if problems > 0 {
		f.hint.SetText(human.Count(problems, "problem"))
	} else {
		f.hint.SetText(kit.Chord(fyne.KeyReturn))
	}

	f.fill.SetShown(e.schema != nil)
}

// FillSample fills the form with a value that passes the schema.
func (c *Composer) FillSample() {
	e := c.editor()
	seed := c.footer.samples
	if e.schema == nil {
		return
	}

	c.footer.samples++
	loop.Go(func(context.Context) func() {
		value, err := sample.Generate(e.schema, seed, time.Now())
		return func() {
			if err != nil {
				c.report(fault.New(fault.CardInvalid, "No sample could be made: %v", err).WithHint("The schema may ask for something impossible."))
				return
			}

			draft := e.draft()
			draft.Data = value.Indented()
			draft.Typed = nil
			if e.mode == textMode {
				draft.Mode = string(formMode)
			}
			if e == c.editor() {
				c.replace(e, draft, "Filled in a sample")
			}
		}
	})
}
