package kit

import (
	"fmt"
	"image/color"

	"fyne.io/fyne/v2"
)

// Icon is a line drawing on a 16 by 16 grid, as SVG path data.
type Icon string

const ring = "M2.5 8A5.5 5.5 0 0 1 13.5 8A5.5 5.5 0 0 1 2.5 8Z"

// The icons.
const (
	IconCheck    Icon = "M3 8.5L6.5 12L13 4.5"
	IconClose    Icon = "M4 4L12 12M12 4L4 12"
	IconPlus     Icon = "M8 3V13M3 8H13"
	IconDown     Icon = "M4 6L8 10L12 6"
	IconLeft     Icon = "M10 4L6 8L10 12"
	IconRight    Icon = "M6 4L10 8L6 12"
	IconMore     Icon = "M2.9 8H3.5M7.7 8H8.3M12.5 8H13.1"
	IconMove     Icon = "M5 6L8 3L11 6M5 10L8 13L11 10"
	IconSent     Icon = "M8 13V3M4 7L8 3L12 7"
	IconReceived Icon = "M8 3V13M4 9L8 13L12 9"
	IconRing     Icon = ring
	IconWorking  Icon = ring + "M8 4.5V8L10.3 9.5"
	IconStopped  Icon = ring + "M4.2 11.8L11.8 4.2"
	IconPaused   Icon = "M5.5 3.5V12.5M10.5 3.5V12.5"
	IconQuestion Icon = "M5 5.5C5 1.8 11 1.8 11 5.3C11 7.6 8 7.4 8 9.8M8 13V13.3"
	IconAlert    Icon = "M8 3V9.5M8 13V13.3"
	IconInfo     Icon = "M8 7V13M8 3.3V3.6"
	IconLock     Icon = "M3.5 7.5H12.5V13.5H3.5ZM5.5 7.5V5C5.5 1.8 10.5 1.8 10.5 5V7.5"
	IconArtifact Icon = "M3.5 2.5H12.5V13.5H3.5ZM6 6H10M6 10H10"
	IconMessage  Icon = "M2.5 3H13.5V11H7.5L4.5 13.5V11H2.5Z"
	IconThought  Icon = "M6 13.5H10M6 11C6 9.3 3.8 8.6 3.8 6.2A4.2 4.2 0 0 1 12.2 6.2C12.2 8.6 10 9.3 10 11Z"
	IconTool     Icon = "M5.5 4.5L2 8L5.5 11.5M10.5 4.5L14 8L10.5 11.5"
	IconCode     Icon = "M4.5 5L1.5 8L4.5 11M11.5 5L14.5 8L11.5 11M9.2 3.5L6.8 12.5"
	IconCalendar Icon = "M2.5 3.5H13.5V13.5H2.5ZM2.5 6.8H13.5M5.5 2V4M10.5 2V4"
	IconSearch   Icon = "M2.5 7A4.5 4.5 0 0 1 11.5 7A4.5 4.5 0 0 1 2.5 7ZM10.4 10.4L13.5 13.5"
	IconPin      Icon = "M5 2.5H11M6 2.5V6.5L4 9.5H12L10 6.5V2.5M8 9.5V14"
	IconFolder   Icon = "M2 3.5H6L7.5 5.5H14V12.5H2Z"
	IconSidebar  Icon = "M2 3H14V13H2ZM6 3V13"
	IconEye      Icon = "M1.5 8C4.5 2.7 11.5 2.7 14.5 8C11.5 13.3 4.5 13.3 1.5 8ZM6.5 8A1.5 1.5 0 0 1 9.5 8A1.5 1.5 0 0 1 6.5 8Z"
)

// The icons that look filled, because their strokes touch.
const (
	IconArrowheadLeft  Icon = "M11 5L5 8L11 11ZM10 6.5L7 8L10 9.5ZM9 7.5V8.5"
	IconArrowheadRight Icon = "M5 5L11 8L5 11ZM6 6.5L9 8L6 9.5ZM7 7.5V8.5"
	IconRecording      Icon = "M4 8A4 4 0 0 1 12 8A4 4 0 0 1 4 8ZM5.5 8A2.5 2.5 0 0 1 10.5 8A2.5 2.5 0 0 1 5.5 8Z" +
		"M7 8A1 1 0 0 1 9 8A1 1 0 0 1 7 8Z"
)

// DisclosureIcon returns the arrow for something that is expanded or collapsed.
func DisclosureIcon(open bool) Icon {
	if open {
		return IconDown
	}
	return IconRight
}

const iconStrokeWidth = 1.4

const iconSVG = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">` +
	`<path d="%s" fill="none" stroke="#%02x%02x%02x" stroke-width="%.2f" ` +
	`stroke-linecap="round" stroke-linejoin="round"/></svg>`

// iconKey is everything that an icon's picture depends on.
type iconKey struct {
	icon  Icon
	color color.NRGBA
	// scale is the window's. Fyne scales a picture's shapes, but not the width of its strokes.
	scale float32
}

func (k iconKey) resource() fyne.Resource {
	svg := fmt.Sprintf(iconSVG, k.icon, k.color.R, k.color.G, k.color.B, iconStrokeWidth*k.scale)

	// Fyne caches a picture by its name, so the name holds the whole key.
	name := fmt.Sprintf("%v.svg", k)
	return fyne.NewStaticResource(name, []byte(svg))
}
