package cardedit

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// A card is edited a page at a time, since a text box and a form do work for all that they hold at each key.
const (
	pageLines  = 300
	pageBytes  = 16 << 10
	pageSkills = 10
)

// TextPage is a stretch of a card's text.
type TextPage struct {
	Text          string
	before, after string
	// line and column are where it starts.
	line, column int
}

// TextPages divides any text, between lines unless one is too long. There is always a page.
func TextPages(text string) (pages []TextPage) {
	for start, line, column := 0, 1, 1; start < len(text) || pages == nil; {
		page := firstPage(text[start:])
		pages = append(pages, TextPage{page, text[:start], text[start+len(page):], line, column})
		if breaks := strings.Count(page, "\n"); breaks > 0 {
			line = line + breaks
			column = 1
		}

		start = start + len(page)
		column = column + utf8.RuneCountInString(page[strings.LastIndexByte(page, '\n')+1:])
	}

	return pages
}

func firstPage(text string) string {
	end := 0
	lines := 0
	for line := range strings.Lines(text) {
		lines++
		if lines > pageLines || end+len(line) > pageBytes {
			break
		}
		end += len(line)
	}

	if end == 0 && text != "" {
		for end = pageBytes; end > pageBytes-utf8.UTFMax && !utf8.RuneStart(text[end]); {
			end--
		}
	}

	return text[:end]
}

// Label names the page among the others.
func (p TextPage) Label() string {
	if p.column > 1 {
		return fmt.Sprintf("Line %s, from column %s", human.Number(p.line), human.Number(p.column))
	}
	return fmt.Sprintf("Lines %s to %s", human.Number(p.line), human.Number(p.line+strings.Count(strings.TrimSuffix(p.Text, "\n"), "\n")))
}

// Whole returns the card's text with this page edited. A whole card that was pasted over it replaces every page.
func (p TextPage) Whole(edited string) string {
	if doc, _ := jsondoc.Parse(edited); strings.HasPrefix(edited, "{") && doc != nil {
		return edited
	}
	return p.before + edited + p.after
}

// Overflows reports whether so much has been put in a page that the text should be divided again.
func Overflows(page string) bool {
	return len(page) > 2*pageBytes || strings.Count(page, "\n") > 2*pageLines
}

// Locate returns the page that a place in the whole text is on, and the place on that page.
func Locate(pages []TextPage, line, column int) (page, pageLine, pageColumn int) {
	for page+1 < len(pages) && (pages[page+1].line < line || pages[page+1].line == line && pages[page+1].column <= column) {
		page++
	}

	if line == pages[page].line {
		column -= pages[page].column - 1
	}
	return page, line - pages[page].line + 1, column
}

// FormPage is a card with only some of its skills.
type FormPage struct {
	whole    *jsondoc.Value
	from, to int
}

// FormPages divides a card by its skills. There is always a page.
func FormPages(doc *jsondoc.Value) (pages []FormPage) {
	count := len(doc.Get("skills").Items())
	for from := 0; from < count || pages == nil; from += pageSkills {
		pages = append(pages, FormPage{doc, from, min(from+pageSkills, count)})
	}
	return pages
}

func (p FormPage) skills() []*jsondoc.Value { return p.whole.Get("skills").Items() }

func (p FormPage) isOnly() bool { return p.to-p.from == len(p.skills()) }

// Label names the page among the others.
func (p FormPage) Label() string {
	return fmt.Sprintf("Skills %s to %s", human.Number(p.from+1), human.Number(p.to))
}

// Doc returns what the form shows.
func (p FormPage) Doc() *jsondoc.Value {
	if p.isOnly() {
		return p.whole
	}
	return p.whole.With("skills", jsondoc.NewArray(p.skills()[p.from:p.to]...))
}

// Whole returns the card with this page edited.
func (p FormPage) Whole(edited *jsondoc.Value) *jsondoc.Value {
	if p.isOnly() {
		return edited
	}
	return edited.With("skills", jsondoc.NewArray(slices.Concat(p.skills()[:p.from], edited.Get("skills").Items(), p.skills()[p.to:])...))
}
