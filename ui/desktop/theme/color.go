// Package theme holds the window's colours, text styles and sizes, in light and dark.
package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// Color is a role in the palette, with an opacity. Its zero value is no colour at all.
type Color struct {
	role role
	// transparency is 0 for an opaque colour and 255 for an invisible one.
	transparency uint8
}

// role is an index into the palette.
type role int

const (
	roleNone role = iota
	roleSide
	roleSurface
	roleRaised
	roleBorder
	roleInk
	roleMuted
	roleAccent
	roleOK
	roleWarn
	roleBad
	roleAsks
	roleOnAccent
	roleShade
	roleDisabled
)

// None is no colour at all, for a shape without a fill or without a border.
var None Color

// The colours: three surfaces, one border, two for text, one accent and four for states.
var (
	Sidebar    = Color{role: roleSide}
	Surface    = Color{role: roleSurface}
	Raised     = Color{role: roleRaised}
	Border     = Color{role: roleBorder}
	Foreground = Color{role: roleInk}
	Muted      = Color{role: roleMuted}
	Accent     = Color{role: roleAccent}
	Success    = Color{role: roleOK}
	Warning    = Color{role: roleWarn}
	Error      = Color{role: roleBad}
	// NeedsInput marks something that is waiting for the user's input or credentials.
	NeedsInput = Color{role: roleAsks}

	// OnAccent is the colour of text on a primary button.
	OnAccent = Color{role: roleOnAccent}
	// Shade dims what lies under a dialog.
	Shade = Color{role: roleShade, transparency: 0xa0}
	// Disabled is the colour of a disabled control's text. It is fainter than Muted on purpose.
	Disabled = Color{role: roleDisabled}

	Hover    = Muted.WithOpacity(0.1)
	Selected = Accent.WithOpacity(0.16)
)

// palette holds the RGB values of each role.
var palette = [...]struct {
	dark  uint32
	light uint32
}{
	roleSide:     {dark: 0x14161b, light: 0xf2f3f6},
	roleSurface:  {dark: 0x1a1d23, light: 0xffffff},
	roleRaised:   {dark: 0x22262e, light: 0xf8f9fb},
	roleBorder:   {dark: 0x2f343e, light: 0xdfe2e8},
	roleInk:      {dark: 0xe4e7ec, light: 0x1c2128},
	roleMuted:    {dark: 0x98a1b0, light: 0x5c6675},
	roleAccent:   {dark: 0x6ea8fe, light: 0x2563d9},
	roleOK:       {dark: 0x56c288, light: 0x177a45},
	roleWarn:     {dark: 0xe5b454, light: 0x8f6200},
	roleBad:      {dark: 0xf2777a, light: 0xc9303a},
	roleAsks:     {dark: 0xc39bf5, light: 0x7d45c9},
	roleOnAccent: {dark: 0x14161b, light: 0xffffff},
	roleShade:    {dark: 0x000000, light: 0x1c2128},
	roleDisabled: {dark: 0x6b7482, light: 0x8f98a5},
}

// IsZero reports whether c is no colour at all.
func (c Color) IsZero() bool { return c == Color{} }

// IsOpaque reports whether c hides what is behind it.
func (c Color) IsOpaque() bool { return !c.IsZero() && c.transparency == 0 }

// WithOpacity returns the colour with an opacity from 0, for invisible, to 1.
func (c Color) WithOpacity(opacity float64) Color {
	return Color{role: c.role, transparency: uint8(255 - opacity*255)}
}

// Tint returns the faint background that goes behind text of this colour.
func (c Color) Tint() Color { return c.WithOpacity(0.14) }

// Resolve returns the colour's value in the light or the dark variant.
func (c Color) Resolve(variant fyne.ThemeVariant) color.NRGBA {
	if c.role == roleNone {
		return color.NRGBA{}
	}

	rgb := palette[c.role].dark
	if variant == fynetheme.VariantLight {
		rgb = palette[c.role].light
	}

	return color.NRGBA{
		R: uint8(rgb >> 16),
		G: uint8(rgb >> 8),
		B: uint8(rgb),
		A: 255 - c.transparency,
	}
}
