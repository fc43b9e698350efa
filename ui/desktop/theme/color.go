// Package theme is the colours, text styles and sizes of the window, in light and dark.
package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"
)

// Color is a role in the palette. Its zero value is no colour at all.
type Color struct {
	role int
	// fade takes away from full opacity.
	fade uint8
}

// The palette: three surfaces, one border, two inks, one accent and four states.
var (
	Side    = Color{role: 1}
	Surface = Color{role: 2}
	Raised  = Color{role: 3}
	Border  = Color{role: 4}
	Ink     = Color{role: 5}
	Muted   = Color{role: 6}
	Accent  = Color{role: 7}
	OK      = Color{role: 8}
	Warn    = Color{role: 9}
	Bad     = Color{role: 10}
	Asks    = Color{role: 11}
	// OnAccent is the ink on a primary button, and Shade dims what lies under a dialog.
	OnAccent = Color{role: 12}
	Shade    = Color{role: 13, fade: 0xa0}

	Hover    = Muted.Opacity(0.1)
	Selected = Accent.Opacity(0.16)
)

var (
	dark  = [...]uint32{0, 0x14161b, 0x1a1d23, 0x22262e, 0x2f343e, 0xe4e7ec, 0x98a1b0, 0x6ea8fe, 0x56c288, 0xe5b454, 0xf2777a, 0xc39bf5, 0x14161b, 0}
	light = [...]uint32{0, 0xf2f3f6, 0xffffff, 0xf8f9fb, 0xdfe2e8, 0x1c2128, 0x5c6675, 0x2563d9, 0x177a45, 0x8f6200, 0xc9303a, 0x7d45c9, 0xffffff, 0x1c2128}
)

// Opacity returns the colour as a wash, from 0 for none of it to 1 for all.
func (c Color) Opacity(share float64) Color { return Color{c.role, uint8(255 - share*255)} }

// Tint is the wash behind text of this colour.
func (c Color) Tint() Color { return c.Opacity(0.14) }

// In returns the colour in a variant.
func (c Color) In(variant fyne.ThemeVariant) color.NRGBA {
	if c.role == 0 {
		return color.NRGBA{}
	}

	rgb := dark[c.role]
	if variant == stock.VariantLight {
		rgb = light[c.role]
	}
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255 - c.fade}
}
