package kit_test

import (
	"bytes"
	"image"
	"image/color"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/uitest"
)

func TestADisabledButtonIgnoresClicksAndKeysUntilItIsEnabled(t *testing.T) {
	u := uitest.New(t)
	taps := 0
	button := kit.NewButton(kit.Primary, "Send", func() { taps++ })
	u.Show(kit.Column(0, button))
	kit.Focus(button)

	button.Disable()
	u.Clicks("Send")
	if taps != 0 || button.Enabled() || button.Cursor() != desktop.DefaultCursor {
		t.Errorf("after a click: %d taps, enabled %t, cursor %v", taps, button.Enabled(), button.Cursor())
	}

	button.Enable()
	kit.Focus(button)
	button.Disable()
	u.Types("\n ")
	if taps != 0 {
		t.Errorf("Enter and Space made %d taps", taps)
	}

	button.Enable()
	u.Types("\n ")
	u.Clicks("Send")
	if taps != 3 || !button.Enabled() || button.Cursor() != desktop.PointerCursor {
		t.Errorf("once enabled: %d taps, enabled %t, cursor %v", taps, button.Enabled(), button.Cursor())
	}
}

func TestEscapeClosesADialogWhoseFocusedButtonIsDisabled(t *testing.T) {
	u := uitest.New(t)
	u.Show(kit.Column(0))
	button := kit.NewButton(kit.Primary, "Send", nil)
	kit.ShowDialog(kit.Column(0, button), 200)
	button.Disable()
	u.Sees("Send")

	u.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	u.DoesNotSee("Send")
}

func TestTabSkipsDisabledAndMouseOnlyButtons(t *testing.T) {
	u := uitest.New(t)
	clicked := false
	first := kit.NewButton(kit.Secondary, "First", nil)
	disabled := kit.NewButton(kit.Secondary, "Disabled", nil)
	mouseOnly := kit.NewButton(kit.Secondary, "Mouse only", func() { clicked = true }).WithoutTabStop()
	last := kit.NewButton(kit.Secondary, "Last", nil)
	u.Show(kit.Column(0, first, disabled, mouseOnly, last))

	disabled.Disable()
	mouseOnly.Enable() // This must not put it back in the Tab order.
	kit.Focus(first)
	u.Types("\t")
	if !kit.HasFocus(last) {
		t.Error("Tab did not go from the first button to the last")
	}

	u.Clicks("Mouse only")
	if !clicked {
		t.Error("a button that is only out of the Tab order ignored a click")
	}
}

func TestADisabledButtonIsGreyAndHasNoHoverInEveryLook(t *testing.T) {
	looks := []kit.ButtonLook{
		kit.Secondary, kit.Primary, kit.Danger, kit.Link, kit.SmallLink, kit.Plain, kit.Chip, kit.Segment, kit.Tab,
	}

	u := uitest.New(t)
	settings := fyne.CurrentApp().Settings()
	for _, mode := range []theme.Mode{theme.Light, theme.Dark} {
		settings.SetTheme(theme.ForFyne(mode))
		want := theme.Disabled.Resolve(theme.Variant(settings))

		for _, look := range looks {
			button := kit.NewButton(look, "Send", nil)
			u.Show(button)
			u.Window.Resize(fyne.NewSize(80, 40))
			enabled := screenshot(u)

			button.Disable()
			disabled := screenshot(u)
			if got := labelColor(button); got != want || bytes.Equal(disabled, enabled) {
				t.Errorf("look %d, %s: not greyed out; the label is %v, want %v", look, mode, got, want)
			}

			button.MouseIn(&desktop.MouseEvent{})
			if !bytes.Equal(screenshot(u), disabled) {
				t.Errorf("look %d, %s: the disabled button reacts to the pointer", look, mode)
			}

			button.MouseOut()
			button.Enable()
			if !bytes.Equal(screenshot(u), enabled) {
				t.Errorf("look %d, %s: the button looks different once it is enabled again", look, mode)
			}
		}
	}
}

func screenshot(u *uitest.User) []byte {
	u.Settle()
	return u.Window.Canvas().Capture().(*image.NRGBA).Pix
}

func labelColor(button *kit.Button) color.Color {
	for _, object := range test.WidgetRenderer(button).Objects() {
		if label, ok := object.(*canvas.Text); ok {
			return label.Color
		}
	}
	return nil
}
