package cardedit

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// A card is edited one page at a time, because a text box or a form processes all its content on each keystroke.
const (
	maxPageLines  = 300
	maxPageBytes  = 16 << 10
	maxPageSkills = 10
)

// TextPage is one page of a card's text.
type TextPage struct {
	Text string

	// before and after are the rest of the card's text.
	before string
	after  string
	// line and column are where the page starts in the card's text, counted from 1.
	line   int
	column int
}

// TextPages divides any text into pages. It breaks between lines, unless a line is too long for a page. There is
// always at least one page.
func TextPages(text string) []TextPage {
	var pages []TextPage
	start := 0
	line := 1
	column := 1
	for {
		end := start + firstPageLength(text[start:])
		page := text[start:end]
		pages = append(pages, TextPage{
			Text:   page,
			before: text[:start],
			after:  text[end:],
			line:   line,
			column: column,
		})
		if end == len(text) {
			return pages
		}

		if newlines := strings.Count(page, "\n"); newlines > 0 {
			line += newlines
			column = 1
		}

		lastLine := page[strings.LastIndexByte(page, '\n')+1:]
		column += utf8.RuneCountInString(lastLine)
		start = end
	}
}

// firstPageLength returns how many bytes of a text go on its first page.
func firstPageLength(text string) int {
	length := 0
	lineCount := 0
	for line := range strings.Lines(text) {
		lineCount++
		if lineCount > maxPageLines || length+len(line) > maxPageBytes {
			break
		}
		length += len(line)
	}

	if length > 0 || text == "" {
		return length
	}

	// The first line is too long, so it is broken at the start of a character.
	length = maxPageBytes
	for length > maxPageBytes-utf8.UTFMax && !utf8.RuneStart(text[length]) {
		length--
	}
	return length
}

// Label says which part of the text the page holds.
func (p TextPage) Label() string {
	if p.column > 1 {
		return fmt.Sprintf("Line %s, from column %s", human.Number(p.line), human.Number(p.column))
	}

	lastLine := p.line + strings.Count(strings.TrimSuffix(p.Text, "\n"), "\n")
	return fmt.Sprintf("Lines %s to %s", human.Number(p.line), human.Number(lastLine))
}

// Merge returns the card's text with this page replaced by its edited text. If that is a whole card that was pasted
// over the page, it replaces every page.
func (p TextPage) Merge(edited string) string {
	if strings.HasPrefix(edited, "{") {
		if _, err := jsondoc.Parse(edited); err == nil {
			return edited
		}
	}
	return p.before + edited + p.after
}

func (p TextPage) startsAfter(line, column int) bool {
	if p.line != line {
		return p.line > line
	}
	return p.column > column
}

// PageOverflows reports whether a page has grown so much that the text should be divided again.
func PageOverflows(page string) bool {
	return len(page) > 2*maxPageBytes || strings.Count(page, "\n") > 2*maxPageLines
}

// LocateInPages converts a position in the whole text to the index of its page, and the position on that page.
func LocateInPages(pages []TextPage, line, column int) (page, pageLine, pageColumn int) {
	for page+1 < len(pages) && !pages[page+1].startsAfter(line, column) {
		page++
	}

	found := pages[page]
	if line == found.line {
		column -= found.column - 1
	}
	return page, line - found.line + 1, column
}

// FormPage is a card with only some of its skills.
type FormPage struct {
	card *jsondoc.Value
	// The page has the skills from index start up to, but not including, end.
	start int
	end   int
}

// FormPages divides a card into pages by its skills. There is always at least one page.
func FormPages(doc *jsondoc.Value) []FormPage {
	skillCount := len(doc.Get("skills").Items())
	if skillCount == 0 {
		return []FormPage{{card: doc}}
	}

	var pages []FormPage
	for start := 0; start < skillCount; start += maxPageSkills {
		end := min(start+maxPageSkills, skillCount)
		pages = append(pages, FormPage{card: doc, start: start, end: end})
	}
	return pages
}

// Label says which skills the page holds.
func (p FormPage) Label() string {
	return fmt.Sprintf("Skills %s to %s", human.Number(p.start+1), human.Number(p.end))
}

// Doc returns the document that the form shows.
func (p FormPage) Doc() *jsondoc.Value {
	if p.isOnlyPage() {
		return p.card
	}

	skills := p.allSkills()[p.start:p.end]
	return p.card.With("skills", jsondoc.NewArray(skills...))
}

// Merge returns the edited document with the skills of the other pages put back.
func (p FormPage) Merge(edited *jsondoc.Value) *jsondoc.Value {
	if p.isOnlyPage() {
		return edited
	}

	old := p.allSkills()
	skills := slices.Concat(old[:p.start], edited.Get("skills").Items(), old[p.end:])
	return edited.With("skills", jsondoc.NewArray(skills...))
}

func (p FormPage) allSkills() []*jsondoc.Value {
	return p.card.Get("skills").Items()
}

func (p FormPage) isOnlyPage() bool {
	return p.end-p.start == len(p.allSkills())
}
