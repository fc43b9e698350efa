package team

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// use is one step's field.
type use struct {
	property
	step   *Step
	source int
}

// Form merges the steps' input schemas, so that a field which they share is asked for once. Fields that
// share only a name, and passwords, are asked for each member. It is nil if there are no fields.
func Form(steps []Step, roster Roster) *jsondoc.Value {
	var names []string
	var sources []jsondoc.Member
	uses := map[string][]use{}
	for i := range steps {
		doc := roster.inputOf(&steps[i])
		for _, field := range propertiesOf(doc) {
			if _, taken := steps[i].Take[field.name]; taken || steps[i].Input.Get(field.name) != nil {
				continue
			}
			if uses[fold(field.name)] == nil {
				names = append(names, fold(field.name))
			}

			uses[fold(field.name)] = append(uses[fold(field.name)], use{field, &steps[i], i})
		}

		if doc != nil {
			sources = append(sources, sourceOf(doc, i))
		}
	}

	var fields []jsondoc.Member
	for _, name := range names {
		all := uses[name]
		if !slices.ContainsFunc(all, func(u use) bool { return u.kind() != all[0].kind() || isSecret(roster.SkillOf(u.step), u.property) }) {
			fields = append(fields, jsondoc.Pair(all[0].name, sharedField(all)))
			continue
		}

		asked := map[string]bool{}
		for i, u := range all {
			if key := qualified(u.step.Agent, u.name); !asked[key] {
				fields = append(fields, jsondoc.Pair(key, sharedField(all[i:i+1])))
				asked[key] = true
			}
		}
	}

	return formOf(fields, sources)
}

// Within returns those of a form's values that the form of some steps has a field for.
func Within(values *jsondoc.Value, steps []Step, roster Roster) *jsondoc.Value {
	if values.Len() == 0 {
		return nil
	}

	fields := Form(steps, roster).Get("properties")
	return values.MapChildren(func(key string, value *jsondoc.Value) *jsondoc.Value {
		if fields.Get(key) == nil {
			return nil
		}
		return value
	})
}

func formOf(fields, sources []jsondoc.Member) *jsondoc.Value {
	if len(fields) == 0 {
		return nil
	}
	return jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("object")), jsondoc.Pair("properties", jsondoc.NewObject(fields...)), jsondoc.Pair("$defs", jsondoc.NewObject(sources...)))
}

// sharedField says who a value goes to.
func sharedField(uses []use) *jsondoc.Value {
	var members []string
	for _, u := range uses {
		members = append(members, u.step.Agent)
	}

	about := "For " + human.Line(strings.Join(slices.Compact(members), ", "), 120)
	if description := uses[0].doc.Get("description").Str(); len(uses) == 1 && description != "" {
		about += " · " + description
	}
	return fieldFor(uses[0], about)
}

// fieldFor refers to a field's schema where it stands among the sources.
func fieldFor(u use, description string) *jsondoc.Value {
	address := url.URL{Fragment: fmt.Sprint("/$defs/step", u.source, u.at)}
	return jsondoc.NewObject(
		jsondoc.Pair("title", jsondoc.NewString(cmp.Or(u.doc.Get("title").Str(), human.Label(u.name)))),
		jsondoc.Pair("description", jsondoc.NewString(description)), jsondoc.Pair("$ref", jsondoc.NewString(address.String())))
}

// sourceOf makes a schema fit to stand among a form's definitions.
func sourceOf(doc *jsondoc.Value, source int) jsondoc.Member {
	home := fmt.Sprint("step", source)
	var move func(key string, v *jsondoc.Value) *jsondoc.Value
	move = func(key string, v *jsondoc.Value) *jsondoc.Value {
		if pointer, isLocal := strings.CutPrefix(v.Str(), "#"); key == "$ref" && isLocal && (pointer == "" || pointer[0] == '/') {
			return jsondoc.NewString("#/$defs/" + home + pointer)
		}
		return v.MapChildren(move)
	}
	return jsondoc.Pair(home, move("", doc.With("$id", nil).With("$schema", nil)))
}
