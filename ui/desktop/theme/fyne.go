package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"
)

// Fyne returns the theme for the few stock widgets in use: text boxes, their menus and file dialogs.
func Fyne(mode Mode) fyne.Theme { return fyneTheme{stock.DefaultTheme(), mode} }

// Mode is the user's choice of variant. It is stored.
type Mode string

// The modes.
const (
	System Mode = ""
	Light  Mode = "light"
	Dark   Mode = "dark"
)

func (m Mode) or(systems fyne.ThemeVariant) fyne.ThemeVariant {
	switch m {
	case Light:
		return stock.VariantLight
	case Dark:
		return stock.VariantDark
	default:
		return systems
	}
}

// Variant returns the one that is in force.
func Variant(settings fyne.Settings) fyne.ThemeVariant {
	ours, _ := settings.Theme().(fyneTheme)
	return ours.mode.or(settings.ThemeVariant())
}

type fyneTheme struct {
	fyne.Theme
	mode Mode
}

var stockColors = map[fyne.ThemeColorName]Color{
	stock.ColorNameBackground: Surface, stock.ColorNameOverlayBackground: Surface, stock.ColorNameMenuBackground: Raised,
	stock.ColorNameHeaderBackground: Raised, stock.ColorNameButton: Raised, stock.ColorNameDisabledButton: Raised,
	stock.ColorNameInputBackground: Raised, stock.ColorNameInputBorder: Border, stock.ColorNameSeparator: Border,
	stock.ColorNameForeground: Ink, stock.ColorNamePlaceHolder: Muted, stock.ColorNameDisabled: Muted,
	stock.ColorNamePrimary: Accent, stock.ColorNameHyperlink: Accent, stock.ColorNameForegroundOnPrimary: OnAccent,
	stock.ColorNameFocus: Selected, stock.ColorNameSelection: Accent.Opacity(0.3), stock.ColorNameHover: Hover,
	stock.ColorNameScrollBar: Muted.Opacity(0.4), stock.ColorNameScrollBarBackground: {}, stock.ColorNameShadow: Shade.Opacity(0.15),
	stock.ColorNameError: Bad, stock.ColorNameSuccess: OK, stock.ColorNameWarning: Warn,
}

var stockSizes = map[fyne.ThemeSizeName]float32{
	stock.SizeNameText: Body.Size, stock.SizeNameCaptionText: Caption.Size, stock.SizeNameInnerPadding: 6,
	stock.SizeNameInlineIcon: 16, stock.SizeNameInputBorder: 1, stock.SizeNameInputRadius: Radius,
	stock.SizeNameScrollBar: 8, stock.SizeNameScrollBarSmall: 2, stock.SizeNameModalBlurRadius: 0,
}

func (t fyneTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	variant = t.mode.or(variant)
	if c, ours := stockColors[name]; ours {
		return c.In(variant)
	}
	return t.Theme.Color(name, variant)
}

func (t fyneTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, ours := stockSizes[name]; ours {
		return size
	}
	return t.Theme.Size(name)
}
