package content

import (
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// addInlines adds the text of a node's children. Inside a link, open is the link's action.
func (c converter) addInlines(rich *kit.RichText, parent ast.Node, style theme.Style, open func()) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		c.addInline(rich, node, style, open)
	}
}

func (c converter) addInline(rich *kit.RichText, node ast.Node, style theme.Style, open func()) {
	switch node := node.(type) {
	case *ast.Text:
		c.addText(rich, node, style, open)
	case *ast.RawHTML:
		rich.Link(string(node.Segments.Value(c.source)), style, open)
	case *ast.AutoLink:
		linkStyle, openLink := styleLink(string(node.URL(c.source)), style)
		rich.Link(string(node.Label(c.source)), linkStyle, openLink)
	case *ast.Link:
		c.addLink(rich, node, "", string(node.Destination), style)
	case *ast.Image:
		c.addLink(rich, node, "Image: ", string(node.Destination), style)
	case *gfm.TaskCheckBox:
		if node.IsChecked {
			rich.Add("[x] ", theme.ID)
		} else {
			rich.Add("[ ] ", theme.ID)
		}
	case *ast.CodeSpan:
		c.addInlines(rich, node, theme.Code.WithColor(style.Color), open)
	case *ast.Emphasis:
		switch node.Level {
		case 1:
			style.Font.Italic = true
		case 2:
			style.Font.Bold = true
		}
		c.addInlines(rich, node, style, open)
	case *gfm.Strikethrough:
		style.Font.Strikethrough = true
		c.addInlines(rich, node, style, open)
	default:
		c.addInlines(rich, node, style, open)
	}
}

func (c converter) addText(rich *kit.RichText, node *ast.Text, style theme.Style, open func()) {
	content := c.textOf(node.Segment)
	if !node.IsRaw() {
		content = util.UnescapePunctuations(content)
	}
	rich.Link(string(content), style, open)

	// Soft line breaks are kept too, since agents also write plain text.
	if node.SoftLineBreak() || node.HardLineBreak() {
		rich.Add("\n", style)
	}
}

// addLink adds a link's text and then its address, so that the text cannot pass for the address.
func (c converter) addLink(rich *kit.RichText, link ast.Node, prefix, address string, style theme.Style) {
	linkStyle, open := styleLink(address, style)
	rich.Link(prefix, linkStyle, open)
	c.addInlines(rich, link, linkStyle, open)
	rich.Add(" ("+address+")", theme.Caption)
}

// styleLink returns the style and action of a link. One that may not be opened stays plain text.
func styleLink(address string, style theme.Style) (linkStyle theme.Style, open func()) {
	open = kit.BrowserAction(address)
	if open == nil {
		return style, nil
	}
	return style.WithColor(theme.Accent), open
}
