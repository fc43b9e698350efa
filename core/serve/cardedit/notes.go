package cardedit

import (
	"strings"

	"a2adesk/core/base/human"
)

// maxNotes keeps the notes readable, even for a card with ten thousand unusual skills.
const maxNotes = 100

// note describes one change.
type note struct {
	// kind is the kind of object that was changed, such as "skill". It is empty for the card itself.
	kind string
	text string
}

// noteList collects the changes of a conversion. The same change to many objects is reported once.
type noteList struct {
	order []note
	// objectNames lists the objects that each note applies to.
	objectNames map[note][]string
}

func newNoteList() *noteList {
	return &noteList{objectNames: map[note][]string{}}
}

func (l *noteList) add(n note, objectName string) {
	if l.objectNames[n] == nil {
		l.order = append(l.order, n)
	}
	l.objectNames[n] = append(l.objectNames[n], objectName)
}

func (l *noteList) isEmpty() bool {
	return len(l.order) == 0
}

// lines returns the notes as sentences, or nil if there are none.
func (l *noteList) lines() []string {
	var lines []string
	for i, n := range l.order {
		if i == maxNotes {
			return append(lines, "And "+human.Count(len(l.order)-maxNotes, "more change")+".")
		}
		lines = append(lines, l.format(n))
	}
	return lines
}

func (l *noteList) format(n note) string {
	if n.kind == "" {
		return n.text
	}

	names := l.objectNames[n]
	if len(names) > 1 {
		return "In " + human.Count(len(names), n.kind) + ": " + n.text
	}

	where := strings.TrimSpace("In the " + n.kind + " " + human.Line(names[0], 60))
	return where + ": " + n.text
}
