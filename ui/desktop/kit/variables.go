package kit

import (
	"cmp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/ui/desktop/theme"
)

const maxValueLength = 200

// WithVariables makes the inputs and the editors in a view mark, explain and complete {{name}}. While the function
// returns nil, that is plain text.
func WithVariables[V View](view V, variables func() *variable.Set) V {
	view.base().variables = variables
	return view
}

// WithoutVariables makes an exception, for a text that is never expanded.
func WithoutVariables[V View](view V) V {
	return WithVariables(view, func() *variable.Set { return nil })
}

// VariablesIn returns the variables that a view which has been drawn may use, or nil.
func VariablesIn(view View) *variable.Set {
	for b := view.base(); b != nil; b = b.parent {
		if b.variables != nil {
			return b.variables()
		}
	}

	return nil
}

// VariableMark marks the text of a {{name}}. One that is unknown is also underlined.
func (p *Pen) VariableMark(r Rect, variables *variable.Set, name string) {
	if _, err := variables.Lookup(name); err == nil {
		p.Fill(r, theme.Accent.WithOpacity(0.2), 3)
		return
	}

	p.Fill(r, theme.Error.WithOpacity(0.2), 3)
	p.Fill(Rect{X: r.X, Y: r.Y + r.H - 1, W: r.W, H: 1}, theme.Error, 0)
}

// DescribeVariable returns a variable's value and its source, or why it has none. It never has a secret's value.
func DescribeVariable(variables *variable.Set, name string) string {
	value, err := variables.Preview().Text("{{" + name + "}}")
	if err != nil {
		return fault.From(err).Message
	}

	v, _ := variables.Lookup(name)
	if v.IsSecret() {
		return name + " is a secret. Its value is never shown."
	}

	return name + " = " + shownValue(name, value) + " (" + human.Line(v.Source, 40) + ")"
}

// shownValue masks a credential that a file has as a plain variable.
func shownValue(name, value string) string {
	const maxMaskedLength = 2000

	if secret.IsCredential(name) && !variable.IsUsedIn(value) {
		return secret.Masked
	}

	masked := secret.Mask(nil).Text(human.Line(value, maxMaskedLength))
	return cmp.Or(human.Line(masked, maxValueLength), `""`)
}

// SuggestVariables lists the variables whose names have some text, with those that start with it first.
func SuggestVariables(variables *variable.Set, typed string) []Suggestion {
	const maxSuggested = 200

	var starting, holding []string
	for _, name := range variables.Names() {
		switch index := strings.Index(strings.ToLower(name), strings.ToLower(typed)); {
		case index == 0:
			starting = append(starting, name)
		case index > 0:
			holding = append(holding, name)
		}
	}

	starting = append(starting, holding...)

	var suggestions []Suggestion
	for _, name := range starting[:min(len(starting), maxSuggested)] {
		note := "secret"
		if v, _ := variables.Lookup(name); !v.IsSecret() {
			note = human.Line(shownValue(name, v.Text), 40) // Expanding every template at each key could take long.
		}

		suggestions = append(suggestions, Suggestion{Label: name, Note: note})
	}

	return suggestions
}
