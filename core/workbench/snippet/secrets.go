package snippet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

// variablePrefix keeps a field's name, which an agent's schema may choose, from naming a variable that the user
// has set for something else.
const variablePrefix = "A2A_"

// maxVariables is far more than anyone would set by hand.
const maxVariables = 100

var (
	wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)
	notInName    = regexp.MustCompile(`[^A-Z0-9]+`)
	// labelAtEnd finds the name that introduces a secret in text, as in `password: "`.
	labelAtEnd = regexp.MustCompile(`([A-Za-z][\w-]*)\W{1,5}$`)
)

// secrets replaces each secret in a request with the marker of a variable, and keeps the list of those.
type secrets struct {
	known     []string
	mask      secret.Mask
	variables []Variable
	// names gives a secret that is used twice one variable. Its keys are values and stand-ins.
	names map[string]string
	// hasStandIns is set if one of the workspace's secrets is used.
	hasStandIns bool
}

func newSecrets(mask secret.Mask, known []string) *secrets {
	known = slices.DeleteFunc(slices.Clone(known), func(value string) bool { return value == "" || isMarker(value) })
	return &secrets{known: known, mask: mask.With(known...), names: map[string]string{}}
}

// declare adds a variable whose name is made of a label, and returns that name. The value is empty if it is not known.
func (s *secrets) declare(value, label, purpose string) string {
	if name, isDeclared := s.names[value]; isDeclared && value != "" {
		return name
	}
	if s.areTooMany() { // No program will be written.
		return variablePrefix
	}

	words := notInName.ReplaceAllString(strings.ToUpper(wordBoundary.ReplaceAllString(label, "${1}_${2}")), "_")
	words = strings.Trim(words[:min(len(words), 40)], "_")
	if words == "" {
		words = "SECRET"
	}

	name := variablePrefix + words
	for n := 2; s.has(name); n++ {
		name = variablePrefix + words + "_" + strconv.Itoa(n)
	}

	s.names[value] = name
	s.variables = append(s.variables, Variable{Name: name, Purpose: human.Line(purpose, 90)})

	return name
}

func (s *secrets) areTooMany() bool { return len(s.variables) > maxVariables }

func (s *secrets) has(name string) bool {
	return slices.ContainsFunc(s.variables, func(v Variable) bool { return v.Name == name })
}

// ask returns the marker of a new variable.
func (s *secrets) ask(label, purpose string) string {
	return marker(textRead, s.declare("", label, purpose))
}

// place is where a string is in the request.
type place struct {
	// key is the name of its field, if it has one.
	key string
	// title is like "the text".
	title string
}

func (p place) purpose() string {
	if p.key == "" {
		return "the secret in " + p.title
	}

	return "the secret field " + p.key + " in " + p.title
}

// hideText hides the secrets in plain text. It masks each piece alone, as a mask could end inside a stand-in.
func (s *secrets) hideText(text string, at place) string {
	var hidden strings.Builder
	for _, p := range split(text) {
		if p.kind == standIn {
			s.hasStandIns = true
			name := s.declare(marker(standIn, p.text), p.text, "the secret "+p.text+" of the workspace")
			hidden.WriteString(marker(textRead, name))
		} else {
			hidden.WriteString(s.replaceMasks(p.text, s.mask.Text(p.text), at))
		}
	}

	return hidden.String()
}

// hideTexts keeps an empty list apart from nil.
func (s *secrets) hideTexts(texts []string, at place) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = s.hideText(text, at)
	}

	return texts
}

// replaceMasks puts a marker in place of each mask in the masked copy of some text.
func (s *secrets) replaceMasks(original, masked string, at place) string {
	kept := strings.Split(masked, secret.Masked)
	if len(kept) == 1 {
		return masked
	}

	values := secret.Hidden(original, masked)
	if len(values) != len(kept)-1 { // Some were masks already.
		values = make([]string, len(kept)-1)
	}

	var replaced strings.Builder
	for i, value := range values {
		name := s.declare(value, labelAfter(kept[i], at), at.purpose())
		replaced.WriteString(kept[i] + marker(textRead, name))
	}

	return replaced.String() + kept[len(values)]
}

// labelAfter returns what to call the secret that follows some text.
func labelAfter(before string, at place) string {
	match := labelAtEnd.FindStringSubmatch(before[max(len(before)-80, 0):])
	if match != nil && at.key == "" && secret.IsCredential(match[1]) {
		return match[1]
	}

	return at.key
}

// hideJSON hides the secrets in JSON text, which may be empty.
func (s *secrets) hideJSON(text, title string) string {
	value, _ := jsondoc.ParseTree(text) // It has been parsed before.
	if value == nil {
		return ""
	}

	return s.hideValue(value, s.mask.Value(value).Tree(), place{title: title}).String()
}

// hideValue walks a value beside its masked copy, which has the same shape.
func (s *secrets) hideValue(value, masked *jsondoc.Value, at place) *jsondoc.Value {
	switch value.Kind() {
	case jsondoc.Object:
		members := slices.Clone(value.Members())
		for i, member := range members {
			inner := place{key: s.mask.Text(member.Key), title: at.title}
			members[i].Value = s.hideValue(member.Value, masked.Members()[i].Value, inner)
			members[i].Key = s.replaceMasks(member.Key, masked.Members()[i].Key, at)
		}
		return jsondoc.NewObject(members...)

	case jsondoc.Array:
		items := slices.Clone(value.Items())
		for i, item := range items {
			items[i] = s.hideValue(item, masked.Item(i), at)
		}
		return jsondoc.NewArray(items...)

	case jsondoc.String:
		return jsondoc.NewString(s.hideString(value.Str(), masked.Str(), at))

	default:
		if masked.Kind() == value.Kind() {
			return value
		}
		return jsondoc.NewString(marker(numberRead, s.declare(value.Text(), at.key, at.purpose()+", a number")))
	}
}

func (s *secrets) hideString(text, masked string, at place) string {
	if slices.Contains(s.known, text) { // The masking rules spare a short one in some fields.
		masked = secret.Masked
	}
	if hasMarker(text) && (hasMarker(masked) || isMarker(text)) {
		return s.hideText(text, at)
	}

	return s.replaceMasks(text, masked, at)
}

// hideHeader hides more than hideText does, since a header is there to carry credentials.
func (s *secrets) hideHeader(h Header) string {
	at := place{key: h.Name, title: "the headers"}
	if secret.IsCredential(h.Name) && !hasMarker(h.Value) {
		return s.replaceMasks(h.Value, s.mask.Header(h.Name, h.Value), at)
	}

	isSeparator := func(r rune) bool { return strings.ContainsRune(" ;,", r) }
	for _, p := range split(h.Value) {
		for word := range strings.FieldsFuncSeq(p.text, isSeparator) {
			if p.kind == literal && secret.LooksGenerated(word) {
				s.mask = s.mask.With(word)
			}
		}
	}

	return s.hideText(h.Value, at)
}
