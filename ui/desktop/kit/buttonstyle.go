package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// ButtonLook is how a button is drawn.
type ButtonLook uint8

// The looks of a button.
const (
	Secondary ButtonLook = iota
	Primary              // At most one in a pane.
	Danger
	Link
	SmallLink
	Plain   // Muted text or a bare icon.
	Chip    // One of a group in which several can be on.
	Segment // One of a group in which only one is on.
	Tab
	Disclosure     // A small, muted heading that folds and unfolds something.
	CodeDisclosure // The same for a name in code.
	EditableTitle  // A name that can be clicked to change it.
	Picker         // A narrow box that opens a menu. While it is on, it is tinted with its colour.
	Overlay        // Lies over something already drawn, and adds only the hover highlight and the focus ring.
)

// buttonIconWidth is the space that an icon or an arrow takes beside the label.
const buttonIconWidth = 16

// buttonStyle is the colours and sizes of a button in one state.
type buttonStyle struct {
	text    theme.Style
	fill    theme.Color
	border  theme.Color
	padding float32
	height  float32
	radius  float32
}

func boxedStyle(text theme.Style, fill, border theme.Color) buttonStyle {
	return buttonStyle{
		text:    text,
		fill:    fill,
		border:  border,
		padding: 13,
		height:  theme.ControlHeight,
		radius:  theme.Radius,
	}
}

func pillStyle(text theme.Style, fill theme.Color) buttonStyle {
	return buttonStyle{
		text:    text,
		fill:    fill,
		padding: badgePadding,
		height:  theme.PillHeight,
		radius:  theme.PillHeight,
	}
}

func bareStyle(text theme.Style) buttonStyle {
	return buttonStyle{text: text, height: theme.PillHeight, radius: 3}
}

// style returns the look's style for an enabled button that is on or off.
func (l ButtonLook) style(on bool) buttonStyle {
	if on && (l == Chip || l == Segment) {
		return pillStyle(theme.Caption.WithColor(theme.Accent), theme.Selected)
	}

	switch l {
	case Primary:
		return boxedStyle(theme.Strong.WithColor(theme.OnAccent), theme.Accent, theme.None)
	case Danger:
		return boxedStyle(theme.Strong.WithColor(theme.OnAccent), theme.Error, theme.None)
	case Secondary:
		return boxedStyle(theme.Body, theme.None, theme.Border)
	case Picker:
		style := boxedStyle(theme.Body, theme.None, theme.Border)
		style.padding = theme.Spacing
		return style
	case Link:
		return bareStyle(theme.Body.WithColor(theme.Accent))
	case SmallLink:
		return bareStyle(theme.Caption.WithColor(theme.Accent))
	case Plain:
		return bareStyle(theme.MutedBody)
	case EditableTitle:
		return bareStyle(theme.Strong)
	case CodeDisclosure:
		return bareStyle(theme.Code)
	case Disclosure:
		return bareStyle(theme.Caption)
	case Chip:
		return pillStyle(theme.Caption, theme.Muted.Tint())
	case Segment:
		return pillStyle(theme.Caption, theme.None)
	case Tab:
		style := bareStyle(theme.MutedBody)
		style.height = 34
		if on {
			style.text = theme.Body
		}
		return style
	default:
		return boxedStyle(theme.Body, theme.None, theme.None)
	}
}

func (b *Button) style() buttonStyle {
	style := b.look.style(b.on)
	if !b.color.IsZero() {
		style.text.Color = b.color
	}
	if b.look == Picker && b.on {
		style.fill = b.color.Tint()
		style.border = b.color
	}

	if b.disabled {
		style.text.Color = theme.Disabled
		if !style.fill.IsZero() {
			style.fill = theme.Muted.Tint()
		}
	}
	return style
}

func (b *Button) shownIcon() Icon {
	if b.look == Chip && b.on {
		return IconCheck
	}
	return b.icon
}

// Width implements View.
func (b *Button) Width() float32 {
	style := b.style()
	if b.label == "" {
		return style.height
	}

	width := TextWidth(b.label, style.text) + 2*style.padding
	if b.shownIcon() != "" {
		width += buttonIconWidth
	}
	if b.isDropdown {
		width += buttonIconWidth
	}

	return width
}

// HeightFor implements View.
func (b *Button) HeightFor(float32) float32 { return b.style().height }

// Draw implements View.
func (b *Button) Draw(p *Pen, size fyne.Size) {
	style := b.style()
	r := Bounds(size)
	p.Rectangle(r, style.fill, style.border, style.radius)

	if b.hovered && !b.disabled {
		isBareText := style.padding == 0 && b.label != ""
		switch {
		case !isBareText:
			p.Fill(r, theme.Foreground.WithOpacity(0.08), style.radius)
		case style.text.Color == theme.Muted:
			style.text.Color = theme.Foreground
		case b.look != Tab:
			style.text.Font.Underline = true
		}
	}

	if b.look == Tab && b.on {
		b.drawTabUnderline(p, r)
	}
	if b.focused {
		b.drawFocusRing(p, r, style)
	}
	if b.look != Overlay {
		b.drawContent(p, r, style)
	}
}

func (b *Button) drawTabUnderline(p *Pen, r Rect) {
	color := theme.Accent
	if b.disabled {
		color = theme.Disabled
	}
	p.Fill(Rect{0, r.H - 2, r.W, 2}, color, 0)
}

func (b *Button) drawFocusRing(p *Pen, r Rect, style buttonStyle) {
	ring := r.Inset(-2, -2)
	if b.look == Tab { // A tab is much taller than its label.
		ring = r.Inset(-2, 5)
	}
	p.Rectangle(ring, theme.None, theme.Accent, style.radius+2)
}

func (b *Button) drawContent(p *Pen, r Rect, style buttonStyle) {
	content := r.Inset(style.padding, 0)
	if b.isDropdown {
		p.Icon(content.CutRight(12), IconDown, 12, style.text.Color)
	}

	if b.label == "" {
		p.Icon(r, b.icon, 14, style.text.Color)
		return
	}

	if icon := b.shownIcon(); icon != "" {
		iconArea := content.CutLeft(buttonIconWidth)
		p.Icon(iconArea.CutLeft(12), icon, 12, style.text.Color)
	}
	p.Text(content, b.label, style.text)
}
