package team

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// stepField is a field of one step's input.
type stepField struct {
	field
	step *Step
	// source names the step's schema among the form's definitions.
	source string
}

func sourceName(stepIndex int) string { return fmt.Sprint("step", stepIndex) }

// InputForm merges the steps' input schemas, so that a field which they share is asked for once. Fields that
// share only a name, and passwords, are asked for each member. It is nil if there are no fields.
func InputForm(steps []Step, roster Roster) *jsondoc.Value {
	var names []string
	var sources []jsondoc.Member
	byName := map[string][]stepField{}

	for i := range steps {
		step := &steps[i]
		input := roster.inputOf(step)
		if input == nil {
			continue
		}

		sources = append(sources, asDefinition(sourceName(i), documentOf(input)))

		for _, f := range writableFieldsOf(input) {
			if step.fills(f.Name) {
				continue
			}

			name := normalize(f.Name)
			if byName[name] == nil {
				names = append(names, name)
			}
			byName[name] = append(byName[name], stepField{field: f, step: step, source: sourceName(i)})
		}
	}

	var properties []jsondoc.Member
	for _, name := range names {
		properties = append(properties, propertiesFor(byName[name])...)
	}

	return formOf(properties, sources)
}

// propertiesFor returns one property for all the fields of a name or, if they cannot share a value, one per member.
func propertiesFor(fields []stepField) []jsondoc.Member {
	kind := fields[0].kind()
	if !slices.ContainsFunc(fields, func(f stepField) bool { return f.isSecret() || f.kind() != kind }) {
		return []jsondoc.Member{jsondoc.Pair(fields[0].Name, sharedProperty(fields))}
	}

	var properties []jsondoc.Member
	asked := map[string]bool{}
	for _, f := range fields {
		key := qualified(f.step.Agent, f.Name)
		if !asked[key] {
			asked[key] = true
			properties = append(properties, jsondoc.Pair(key, sharedProperty([]stepField{f})))
		}
	}

	return properties
}

// StepForm is the schema of a step's own input: its skill's, with every field optional. It is nil if there are none.
func (r Roster) StepForm(step *Step) *jsondoc.Value {
	input := r.inputOf(step)
	if input == nil {
		return nil
	}

	source := sourceName(0)

	var properties []jsondoc.Member
	for _, f := range writableFieldsOf(input) {
		properties = append(properties, jsondoc.Pair(f.Name, propertyFor(f, source, f.description())))
	}

	return formOf(properties, []jsondoc.Member{asDefinition(source, documentOf(input))})
}

// FilterInput returns those of a form's values that the form of some steps has a field for.
func FilterInput(values *jsondoc.Value, steps []Step, roster Roster) *jsondoc.Value {
	if values.Len() == 0 {
		return nil
	}

	properties := InputForm(steps, roster).Get("properties")

	return values.MapChildren(func(key string, value *jsondoc.Value) *jsondoc.Value {
		if properties.Get(key) == nil {
			return nil
		}
		return value
	})
}

func formOf(properties, sources []jsondoc.Member) *jsondoc.Value {
	if len(properties) == 0 {
		return nil
	}

	return jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("object")),
		jsondoc.Pair("properties", jsondoc.NewObject(properties...)),
		jsondoc.Pair("$defs", jsondoc.NewObject(sources...)),
	)
}

// sharedProperty stands for some steps' fields, and its description says who gets the value.
func sharedProperty(fields []stepField) *jsondoc.Value {
	var members []string
	for _, f := range fields {
		members = append(members, f.step.Agent)
	}

	first := fields[0]
	description := "For " + human.Line(strings.Join(slices.Compact(members), ", "), 120)
	if len(fields) == 1 && first.description() != "" {
		description += " · " + first.description()
	}

	return propertyFor(first.field, first.source, description)
}

// propertyFor refers to a field's schema, or to each of its alternatives, within one of the form's definitions.
func propertyFor(f field, source, description string) *jsondoc.Value {
	property := jsondoc.NewObject(
		jsondoc.Pair("title", jsondoc.NewString(cmp.Or(f.title(), human.Label(f.Name)))),
		jsondoc.Pair("description", jsondoc.NewString(description)),
	)

	var references []*jsondoc.Value
	for _, shape := range f.Shapes {
		if pointer, ok := shape.Pointer(); ok {
			address := url.URL{Fragment: "/$defs/" + source + pointer}
			ref := jsondoc.Pair("$ref", jsondoc.NewString(address.String()))
			references = append(references, jsondoc.NewObject(ref))
		}
	}

	switch len(references) {
	case 0:
		return property
	case 1:
		return property.With("$ref", references[0].Get("$ref"))
	default:
		return property.With("anyOf", jsondoc.NewArray(references...))
	}
}

// documentOf returns the schema that the fields of an input point into. It has the repairs that the card's lacks.
func documentOf(input *card.Contract) *jsondoc.Value {
	if shape, ok := shapeOf(input); ok {
		return shape.Schema().Root().Value
	}
	return input.Doc
}

// asDefinition moves a schema under a name in a form's $defs. Its pointers get that prefix, and so do
// its anchors, because another step's schema may use the same ones.
func asDefinition(name string, doc *jsondoc.Value) jsondoc.Member {
	var move func(key string, v *jsondoc.Value) *jsondoc.Value
	move = func(key string, v *jsondoc.Value) *jsondoc.Value {
		fragment, isLocal := strings.CutPrefix(v.Str(), "#")
		isPointer := fragment == "" || fragment[0] == '/'

		switch {
		case key == "$ref" && isLocal && isPointer:
			return jsondoc.NewString("#/$defs/" + name + fragment)
		case (key == "$ref" || key == "$id") && isLocal:
			return jsondoc.NewString("#" + name + "-" + fragment)
		case key == "$anchor" && v.Kind() == jsondoc.String:
			return jsondoc.NewString(name + "-" + v.Str())
		default:
			return v.MapChildren(move)
		}
	}

	return jsondoc.Pair(name, move("", doc.With("$id", nil).With("$schema", nil)))
}
