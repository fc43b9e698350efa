package cardedit

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// schemeNames gives the schemes that each old one has become, since 1.0 has one for each OAuth flow.
type schemeNames map[string][]string

// security writes the schemes and the card's requirements.
func (o *object) security(c *card.Card) schemeNames {
	from := o.Find("securitySchemes", jsondoc.Object)
	written := o.at(from)
	legacyAt := o.Authentication()
	names := schemeNames{}
	var members []jsondoc.Member

	declare := func(scheme card.Scheme, v *jsondoc.Value) {
		if names[scheme.Name] != nil {
			return
		}

		for _, m := range o.scheme(scheme, v) {
			for m.Key != scheme.Name && written.Get(m.Key) != nil {
				m.Key += "2"
			}
			members = append(members, m)
			names[scheme.Name] = append(names[scheme.Name], m.Key)
		}
	}

	for _, scheme := range c.Schemes {
		declare(scheme, written.Get(scheme.Name))
	}

	for _, name := range needed(c) {
		if names[name] == nil {
			o.note("The scheme %s is required but was not declared, so it was guessed from its name.", human.Line(name, 60))
			declare(c.Scheme(name), nil)
		}
	}

	ways := c.Requirements
	if legacy := o.at(legacyAt); len(c.Schemes) > len(written.Members()) {
		ways = c.Ways()
		if len(c.Requirements) == 0 && allowsAnyone(legacy) {
			ways = append(ways, nil)
		}
		o.drop(legacyAt, "its schemes are in securitySchemes, without anything else that it said")
	} else if allowsAnyone(legacy) {
		o.drop(legacyAt, "it asks for no sign-in")
	}

	switch {
	case members != nil && from == "" && legacyAt != "":
		o.placed[jsondoc.Keys(legacyAt)[0]] = append(o.placed[jsondoc.Keys(legacyAt)[0]], jsondoc.Pair("securitySchemes", jsondoc.NewObject(members...)))
		o.written = append(o.written, "securitySchemes")
	case members != nil || written.Kind() == jsondoc.Object:
		o.put("securitySchemes", from, jsondoc.NewObject(members...))
	default:
		o.set("securitySchemes", from, nil)
	}

	o.requirements(ways, names)
	return names
}

// needed names the schemes in the card's and its skills' requirements.
func needed(c *card.Card) (names []string) {
	all := slices.Clone(c.Requirements)
	for _, skill := range c.Skills {
		all = append(all, skill.Requirements...)
	}

	for _, together := range all {
		for _, need := range together {
			names = append(names, need.Scheme)
		}
	}

	return names
}

// allowsAnyone reports whether an older card lists no scheme, or one that stands for none.
func allowsAnyone(legacy *jsondoc.Value) bool {
	schemes := legacy.Get("schemes")
	return schemes.Kind() == jsondoc.Array && schemes.Len() == 0 ||
		slices.ContainsFunc(slices.Concat([]*jsondoc.Value{legacy, legacy.Get("type")}, legacy.Items(), schemes.Items()), func(v *jsondoc.Value) bool {
			return strings.EqualFold(v.Str(), "none") || strings.EqualFold(v.Str(), "public")
		})
}

// maxAlternatives bounds what one requirement becomes, which multiplies with each scheme that was split.
const maxAlternatives = 32

func (o *object) requirements(ways []card.Requirement, names schemeNames) {
	var items []*jsondoc.Value
	for _, together := range ways {
		alternatives := [][]jsondoc.Member{nil}
		for _, need := range together {
			var longer [][]jsondoc.Member
			for _, start := range alternatives {
				for _, name := range names[need.Scheme] {
					longer = append(longer, append(slices.Clip(start), jsondoc.Pair(name, wrapped("list", jsondoc.NewStrings(need.Scopes...)))))
				}
			}

			alternatives = longer[:min(len(longer), maxAlternatives)]
		}

		for _, schemes := range alternatives {
			items = append(items, wrapped("schemes", jsondoc.NewObject(slices.Clone(schemes)...)))
		}
	}

	from := o.Find("securityRequirements", jsondoc.Array)
	old := o.Find("security", jsondoc.Array)
	if o.at(old).Kind() != jsondoc.Array { // It is some other field of that name.
		old = ""
	}

	if from == "" {
		from = old
	} else {
		o.drop(old, "securityRequirements says it in 1.0")
	}

	switch value := jsondoc.NewArray(items...); {
	case jsondoc.Equal(withoutDefaults(o.at(from)), withoutDefaults(value)):
		o.set("securityRequirements", from, o.at(from))
	case items == nil:
		o.set("securityRequirements", from, nil)
	default:
		o.set("securityRequirements", from, value)
	}
}

// withoutDefaults leaves out the empty lists and maps that protobuf's JSON may leave out.
func withoutDefaults(v *jsondoc.Value) *jsondoc.Value {
	return v.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		if child.Len() == 0 && (key == "list" && child.Kind() == jsondoc.Array || key == "schemes" && child.Kind() == jsondoc.Object) {
			return nil
		}
		return withoutDefaults(child)
	})
}
