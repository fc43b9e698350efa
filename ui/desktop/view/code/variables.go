package code

import (
	"strings"

	"a2adesk/core/base/variable"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/code/complete"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// variables returns those that the text may use, or nil. A viewer's text is never expanded.
func (e *Editor) variables() *variable.Set {
	if e.readOnly {
		return nil
	}
	return kit.VariablesIn(e)
}

// usesIn returns the variables that touch a row, which may have been wrapped inside one.
func usesIn(text string, row textedit.Range) []variable.Use {
	const margin = 200

	start := max(row.Start-margin, 0)

	var uses []variable.Use
	for _, use := range variable.Find(text[start:min(row.End+margin, len(text))]) {
		use.Start += start
		use.End += start
		if use.Start < row.End && use.End > row.Start {
			uses = append(uses, use)
		}
	}
	return uses
}

func (p rowPainter) drawVariables() {
	e := p.area.editor
	uses := usesIn(e.Text(), p.row.Range)
	if uses == nil {
		return
	}

	if variables := e.variables(); variables != nil {
		for _, use := range uses {
			p.VariableMark(p.span(textedit.Range{Start: use.Start, End: use.End}).Inset(0, 1), variables, use.Name)
		}
	}
}

// explainVariableAt shows a tooltip for the variable at a place in a row, and reports whether there is one.
func (a *textArea) explainVariableAt(index int, x float32) bool {
	row := a.shapeRow(index)

	for _, use := range usesIn(a.editor.Text(), row.Range) {
		area := a.rowArea(index)
		area.X = row.xOf(use.Start)
		area.W = row.xOf(use.End) - area.X

		if variables := a.editor.variables(); variables != nil && x >= area.X && x < area.X+area.W {
			a.ShowTooltip(area, kit.DescribeVariable(variables, use.Name))
			return true
		}
	}
	return false
}

// suggestVariables lists the variables that fit, and reports whether the cursor is inside a {{name}}.
func (s *suggestions) suggestVariables() bool {
	e := s.editor
	use, isTyping := variable.BeingTyped(e.Text(), e.doc.Selection().Cursor)
	if !isTyping {
		return false
	}

	variables := e.variables()
	if variables == nil {
		return false
	}

	s.close()
	word := textedit.Range{Start: use.Start, End: use.End}
	rows := kit.SuggestVariables(variables, use.Name)

	s.list.OnAccepted = func(index int) {
		text := "{{" + rows[index].Label + "}}"
		if e.needsQuotesAt(word.Start) {
			text = `"` + text + `"`
		}
		s.accept(word, complete.Suggestion{Text: text})
	}

	if rows != nil {
		s.list.Open(rows, func() kit.Rect { return s.areaAt(word.Start) })
	}
	return true
}

// needsQuotesAt reports whether a brace at an offset opens an object, rather than lie in a string.
func (e *Editor) needsQuotesAt(offset int) bool {
	for token := range e.doc.Tokens(textedit.Range{Start: offset, End: offset + 1}) {
		return token.Kind == syntax.Bracket
	}
	return false
}

// UnquotedVariableHint explains JSON that fails to parse because it has a {{name}} outside a string.
// It returns "" if there is none.
func UnquotedVariableHint(text string) string {
	for _, use := range variable.Find(text) {
		before := strings.TrimRight(text[:use.Start], " \t\r\n")
		isInString := strings.Count(before[strings.LastIndexByte(before, '\n')+1:], `"`)%2 == 1

		if !isInString {
			return `Write "{{` + use.Name + `}}" in quotes. It keeps the type of its value.`
		}
	}
	return ""
}
