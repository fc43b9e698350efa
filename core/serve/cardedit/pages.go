package cardedit

import (
	"fmt"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// maxPageSkills is how many skills the form shows at a time, because it processes all its fields on each keystroke.
const maxPageSkills = 10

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
