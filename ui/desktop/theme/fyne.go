package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// Mode is the user's choice of variant. Its values are stored in the preferences.
type Mode string

// The modes.
const (
	System Mode = ""
	Light  Mode = "light"
	Dark   Mode = "dark"
)

// variant returns the variant that the mode selects, given the system's.
func (m Mode) variant(system fyne.ThemeVariant) fyne.ThemeVariant {
	switch m {
	case Light:
		return fynetheme.VariantLight
	case Dark:
		return fynetheme.VariantDark
	default:
		return system
	}
}

// Variant returns the variant that is in effect.
func Variant(settings fyne.Settings) fyne.ThemeVariant {
	current, _ := settings.Theme().(fyneTheme) // Any other theme counts as System.
	return current.mode.variant(settings.ThemeVariant())
}

// ForFyne returns the theme for the few Fyne widgets in use: entries, their menus and file dialogs.
func ForFyne(mode Mode) fyne.Theme {
	return fyneTheme{Theme: fynetheme.DefaultTheme(), mode: mode}
}

// fyneTheme is Fyne's default theme with our colours and sizes.
type fyneTheme struct {
	fyne.Theme
	mode Mode
}

var colorOverrides = map[fyne.ThemeColorName]Color{
	fynetheme.ColorNameBackground:          Surface,
	fynetheme.ColorNameOverlayBackground:   Surface,
	fynetheme.ColorNameMenuBackground:      Raised,
	fynetheme.ColorNameHeaderBackground:    Raised,
	fynetheme.ColorNameButton:              Raised,
	fynetheme.ColorNameDisabledButton:      Raised,
	fynetheme.ColorNameInputBackground:     Raised,
	fynetheme.ColorNameInputBorder:         Border,
	fynetheme.ColorNameSeparator:           Border,
	fynetheme.ColorNameForeground:          Foreground,
	fynetheme.ColorNamePlaceHolder:         Muted,
	fynetheme.ColorNameDisabled:            Muted,
	fynetheme.ColorNamePrimary:             Accent,
	fynetheme.ColorNameHyperlink:           Accent,
	fynetheme.ColorNameForegroundOnPrimary: OnAccent,
	fynetheme.ColorNameFocus:               Selected,
	fynetheme.ColorNameSelection:           Accent.WithOpacity(0.3),
	fynetheme.ColorNameHover:               Hover,
	fynetheme.ColorNameScrollBar:           Muted.WithOpacity(0.4),
	fynetheme.ColorNameScrollBarBackground: {},
	fynetheme.ColorNameShadow:              Shade.WithOpacity(0.15),
	fynetheme.ColorNameError:               Error,
	fynetheme.ColorNameSuccess:             Success,
	fynetheme.ColorNameWarning:             Warning,
}

var sizeOverrides = map[fyne.ThemeSizeName]float32{
	fynetheme.SizeNameText:            Body.Size,
	fynetheme.SizeNameCaptionText:     Caption.Size,
	fynetheme.SizeNameInnerPadding:    6,
	fynetheme.SizeNameInlineIcon:      16,
	fynetheme.SizeNameInputBorder:     1,
	fynetheme.SizeNameInputRadius:     Radius,
	fynetheme.SizeNameScrollBar:       8,
	fynetheme.SizeNameScrollBarSmall:  2,
	fynetheme.SizeNameModalBlurRadius: 0,
}

func (t fyneTheme) Color(name fyne.ThemeColorName, system fyne.ThemeVariant) color.Color {
	variant := t.mode.variant(system)
	if c, ok := colorOverrides[name]; ok {
		return c.Resolve(variant)
	}
	return t.Theme.Color(name, variant)
}

func (t fyneTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizeOverrides[name]; ok {
		return size
	}
	return t.Theme.Size(name)
}
