// Package complete suggests the keys and values that a schema allows at a cursor in JSON or YAML.
package complete

import (
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

const (
	maxSuggestions = 2000
	// maxShapes bounds how many alternatives of nested unions are followed.
	maxShapes = 32
)

// Suggestion is one key or value.
type Suggestion struct {
	// Label is the key or the value, without quotes.
	Label string
	// Text is what replaces the word.
	Text string
	// Note is a key's type or a value's title.
	Note        string
	Description string
	IsKey       bool
}

// Completion is all that could replace the word at a cursor.
type Completion struct {
	// Word may be empty. It holds the cursor.
	Word        textedit.Range
	Suggestions []Suggestion
}

// At reads the text up to the cursor, so it belongs in the background.
func At(s *schema.Schema, language *syntax.Language, text string, cursor int) Completion {
	p, found := placeAt(language, text, cursor)
	if !found {
		return Completion{}
	}

	l := &list{language: language, listed: map[string]bool{}}
	hasColon := strings.HasPrefix(strings.TrimLeft(text[p.word.End:], " \t"), ":")
	for _, shape := range shapesAt(s.Shape(), p.path) {
		if p.takesKey {
			l.addKeys(shape, p.siblings, hasColon)
		}
		if p.takesValue {
			l.addValues(shape)
		}
	}

	return Completion{Word: p.word, Suggestions: l.suggestions}
}

// Matching returns the suggestions that hold what has been typed, with those that start with it first.
func (c Completion) Matching(typed string) []Suggestion {
	typed = strings.ToLower(unquote(typed))

	var starting, holding []Suggestion
	for _, suggestion := range c.Suggestions {
		switch index := strings.Index(strings.ToLower(suggestion.Label), typed); {
		case index == 0:
			starting = append(starting, suggestion)
		case index > 0:
			holding = append(holding, suggestion)
		}
	}

	return append(starting, holding...)
}

// shapesAt returns what the schema allows at a path: one shape, or one for each alternative of a union on the way.
func shapesAt(root schema.Shape, path []step) []schema.Shape {
	shapes := []schema.Shape{root}
	for _, step := range path {
		var children []schema.Shape
		for _, shape := range shapes {
			children = append(children, childShapes(shape, step)...)
		}
		shapes = children[:min(len(children), maxShapes)]
	}
	return shapes
}

func childShapes(parent schema.Shape, s step) []schema.Shape {
	if s.isItem {
		var items []schema.Shape
		for _, shape := range withVariants(parent) {
			items = append(items, shape.Item(s.index))
		}
		return items
	}

	for _, field := range parent.Fields() {
		if field.Name == s.key {
			return field.Shapes
		}
	}
	return []schema.Shape{parent.Property(s.key)}
}

func withVariants(shape schema.Shape) []schema.Shape {
	shapes := []schema.Shape{shape}
	for _, variant := range shape.Variants() {
		shapes = append(shapes, variant.Shape)
	}
	return shapes
}

// list collects suggestions, each once.
type list struct {
	language    *syntax.Language
	suggestions []Suggestion
	listed      map[string]bool
}

func (l *list) add(suggestion Suggestion) {
	if !l.listed[suggestion.Text] && len(l.suggestions) < maxSuggestions {
		l.listed[suggestion.Text] = true
		l.suggestions = append(l.suggestions, suggestion)
	}
}

func (l *list) addKeys(object schema.Shape, present map[string]bool, hasColon bool) {
	for _, field := range object.Fields() {
		if present[field.Name] {
			continue
		}

		suggestion := Suggestion{Label: field.Name, Text: l.write(jsondoc.NewString(field.Name)), IsKey: true}
		if !hasColon {
			suggestion.Text += ": "
		}
		if len(field.Shapes) > 0 {
			suggestion.Note = field.Shapes[0].TypeName()
			suggestion.Description = field.Shapes[0].Annotation("description").Str()
		}
		if field.Required {
			suggestion.Note = strings.TrimPrefix(suggestion.Note+", required", ", ")
		}

		l.add(suggestion)
	}
}

func (l *list) addValues(shape schema.Shape) {
	for _, variant := range withVariants(shape) {
		choices, isEnum := variant.Enum()
		if types := variant.Types(); !isEnum && types != schema.Any && types&schema.Boolean != 0 {
			choices = []schema.Choice{{Value: jsondoc.NewBool(true)}, {Value: jsondoc.NewBool(false)}}
		}

		for _, choice := range choices {
			suggestion := Suggestion{Label: choice.Value.Text(), Text: l.write(choice.Value)}
			if choice.Title != suggestion.Label {
				suggestion.Note = choice.Title
			}
			l.add(suggestion)
		}
	}
}

var (
	plainYAMLWord = regexp.MustCompile(`^[A-Za-z_][\w./-]*$`)
	yamlKeywords  = []string{"true", "false", "null"}
)

// write spells a value as JSON, which YAML also reads. In YAML, a simple word goes without quotes.
func (l *list) write(value *jsondoc.Value) string {
	word := value.Str()
	isKeyword := slices.Contains(yamlKeywords, strings.ToLower(word))
	if l.language == syntax.YAML && plainYAMLWord.MatchString(word) && !isKeyword {
		return word
	}
	return value.String()
}
