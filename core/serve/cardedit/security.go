package cardedit

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// maxAlternatives limits how many requirements one requirement becomes. Each scheme that was split multiplies them.
const maxAlternatives = 32

// schemeNames maps the name of each old scheme to the names of the schemes that it became. There may be several,
// because 1.0 has one scheme for each OAuth flow.
type schemeNames map[string][]string

// convertSecurity writes the security schemes and the card's requirements.
func convertSecurity(root *rewriter, c *card.Card) schemeNames {
	from := root.Find("securitySchemes", jsondoc.Object)
	old := root.valueAt(from)
	schemes, names := convertSchemes(root, c, old)

	// Older cards list their schemes in a field such as "authentication".
	legacyAt := root.Authentication()
	allowsAnonymous := legacyAllowsAnonymous(root.valueAt(legacyAt))
	hasLegacySchemes := len(c.Schemes) > len(old.Members())

	requirements := c.Requirements
	switch {
	case hasLegacySchemes:
		requirements = c.SignInOptions()
		if len(c.Requirements) == 0 && allowsAnonymous {
			requirements = append(requirements, nil) // An empty requirement lets anyone in.
		}
		root.drop(legacyAt, "its schemes are now in securitySchemes, and its other details were not kept")
	case allowsAnonymous:
		root.drop(legacyAt, "it asks for no sign-in")
	}

	switch {
	case len(schemes) > 0 && from == "" && legacyAt != "":
		root.insert("securitySchemes", legacyAt, jsondoc.NewObject(schemes...))
	case len(schemes) > 0 || old.Kind() == jsondoc.Object:
		root.replace("securitySchemes", from, jsondoc.NewObject(schemes...))
	default:
		root.omit("securitySchemes", from)
	}

	convertRequirements(root, requirements, names)
	return names
}

// convertSchemes converts the declared schemes, and guesses those that are required but not declared.
func convertSchemes(root *rewriter, c *card.Card, old *jsondoc.Value) ([]jsondoc.Member, schemeNames) {
	var schemes []jsondoc.Member
	names := schemeNames{}

	add := func(scheme card.Scheme, oldScheme *jsondoc.Value) {
		if names[scheme.Name] != nil {
			return
		}

		for _, converted := range convertScheme(root, scheme, oldScheme) {
			// A name made for a flow must not clash with that of another scheme.
			for converted.Key != scheme.Name && old.Get(converted.Key) != nil {
				converted.Key += "2"
			}

			schemes = append(schemes, converted)
			names[scheme.Name] = append(names[scheme.Name], converted.Key)
		}
	}

	for _, scheme := range c.Schemes {
		add(scheme, old.Get(scheme.Name))
	}

	for _, name := range requiredSchemes(c) {
		if names[name] == nil {
			shown := human.Line(name, 60)
			root.note("The scheme %s is required but was not declared, so it was guessed from its name.", shown)
			add(c.Scheme(name), nil)
		}
	}

	return schemes, names
}

// requiredSchemes returns the names of the schemes in the requirements of the card and its skills.
func requiredSchemes(c *card.Card) []string {
	requirements := slices.Clone(c.Requirements)
	for _, skill := range c.Skills {
		requirements = append(requirements, skill.Requirements...)
	}

	var names []string
	for _, requirement := range requirements {
		for _, need := range requirement {
			names = append(names, need.Scheme)
		}
	}
	return names
}

// legacyAllowsAnonymous reports whether an older card's authentication field has an empty list of schemes, or names
// the scheme "none" or "public".
func legacyAllowsAnonymous(authentication *jsondoc.Value) bool {
	schemes := authentication.Get("schemes")
	if schemes.Kind() == jsondoc.Array && schemes.Len() == 0 {
		return true
	}

	names := []*jsondoc.Value{authentication, authentication.Get("type")}
	names = append(names, authentication.Items()...)
	names = append(names, schemes.Items()...)
	return slices.ContainsFunc(names, func(name *jsondoc.Value) bool {
		return strings.EqualFold(name.Str(), "none") || strings.EqualFold(name.Str(), "public")
	})
}

// convertRequirements writes the securityRequirements of the card or of a skill.
func convertRequirements(r *rewriter, requirements []card.Requirement, names schemeNames) {
	const name = "securityRequirements"

	var items []*jsondoc.Value
	for _, requirement := range requirements {
		for _, schemes := range expandRequirement(requirement, names) {
			items = append(items, objectWith("schemes", jsondoc.NewObject(slices.Clone(schemes)...)))
		}
	}

	legacyAt := r.Find("security", jsondoc.Array)
	if r.valueAt(legacyAt).Kind() != jsondoc.Array {
		legacyAt = "" // It is an unrelated field with the same name.
	}

	from := r.Find(name, jsondoc.Array)
	if from == "" {
		from = legacyAt
	} else {
		r.drop(legacyAt, "securityRequirements says it in 1.0")
	}

	old := r.valueAt(from)
	converted := jsondoc.NewArray(items...)
	switch {
	case jsondoc.Equal(withoutDefaults(old), withoutDefaults(converted)):
		r.set(name, from, old)
	case len(items) == 0:
		r.omit(name, from)
	default:
		r.set(name, from, converted)
	}
}

// expandRequirement returns the alternatives that a requirement becomes: one for each combination of the schemes
// that its schemes were split into.
func expandRequirement(requirement card.Requirement, names schemeNames) [][]jsondoc.Member {
	alternatives := [][]jsondoc.Member{nil}
	for _, need := range requirement {
		var extended [][]jsondoc.Member
		for _, alternative := range alternatives {
			for _, name := range names[need.Scheme] {
				scheme := jsondoc.Pair(name, objectWith("list", jsondoc.NewStrings(need.Scopes...)))
				extended = append(extended, append(slices.Clip(alternative), scheme))
			}
		}

		if len(extended) > maxAlternatives {
			extended = extended[:maxAlternatives]
		}
		alternatives = extended
	}
	return alternatives
}

// withoutDefaults removes the empty lists and maps of a requirement, which protobuf's JSON may leave out.
func withoutDefaults(value *jsondoc.Value) *jsondoc.Value {
	return value.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		isScopeList := key == "list" && child.Kind() == jsondoc.Array
		isSchemeMap := key == "schemes" && child.Kind() == jsondoc.Object
		if child.Len() == 0 && (isScopeList || isSchemeMap) {
			return nil
		}
		return withoutDefaults(child)
	})
}
