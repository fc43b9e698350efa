package card

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Requirement is a set of schemes that are needed together. An empty one means that no sign-in is needed.
type Requirement []RequiredScheme

// RequiredScheme is a scheme, by its name, with the scopes that it must grant.
type RequiredScheme struct {
	Scheme string
	Scopes []string
}

const maxRequirements = 100

// requirementKeys are the keys of the list of requirements in 1.0 and in 0.3.
var requirementKeys = []string{"securityRequirements", "security"}

func (r *reader) readSecurity() {
	c := r.card
	r.securitySchemes = r.findObject(r.scopes, "securitySchemes")
	for _, m := range r.securitySchemes.Members() {
		typeName := cmp.Or(m.Value.Get("type").Str(), m.Value.Str())
		c.Schemes = append(c.Schemes, parseScheme(m.Key, typeName, StandardScheme(m.Value), r.cardURL))
	}

	// 0.1 and site agents only name their schemes.
	legacy := r.find(r.scopes, "authentication", acceptAny)
	names := slices.Concat(legacy.list(), legacy.child("schemes").list(), legacy.child("type").list())
	for _, name := range names {
		definition := legacy.Value
		if parsed, err := jsondoc.Parse(name); err == nil { // The list had an object instead of a name.
			name = cmp.Or(parsed.Get("scheme").Str(), parsed.Get("type").Str(), name)
			definition = parsed
		}

		if !strings.EqualFold(name, "none") && !strings.EqualFold(name, "public") {
			c.Schemes = append(c.Schemes, parseScheme(name, name, definition, r.cardURL))
		}
	}

	c.Requirements = r.findRequirements(r.scopes)
}

// findRequirements reads the lists of both versions, which one card may have side by side.
func (f fieldFinder) findRequirements(scopes []node) []Requirement {
	var all []Requirement
	for _, key := range requirementKeys {
		for _, item := range f.findArray(scopes, key).Items() {
			requirement := parseRequirement(item)
			if len(all) < maxRequirements && !slices.ContainsFunc(all, requirement.equal) {
				all = append(all, requirement)
			}
		}
	}
	return all
}

// parseRequirement reads {"schemes": {NAME: {"list": SCOPES}}}, as in 1.0, or {NAME: SCOPES}, as in 0.3.
func parseRequirement(item *jsondoc.Value) Requirement {
	var requirement Requirement
	schemes := cmp.Or(item.Get("schemes"), item)
	for _, m := range schemes.Members() {
		scopes := cmp.Or(m.Value.Get("list"), m.Value)
		requirement = append(requirement, RequiredScheme{Scheme: m.Key, Scopes: stringList(scopes)})
	}
	return requirement
}

func (r Requirement) equal(other Requirement) bool {
	return slices.EqualFunc(r, other, func(a, b RequiredScheme) bool {
		return a.Scheme == b.Scheme && slices.Equal(a.Scopes, b.Scopes)
	})
}

// Scheme returns the scheme with a name. If the card does not declare it, its kind is guessed from the name.
func (c *Card) Scheme(name string) Scheme {
	for _, scheme := range c.Schemes {
		if scheme.Name == name {
			return scheme
		}
	}
	return parseScheme(name, name, nil, nil)
}

// SignInOptions returns the alternatives for signing in. A card that states no requirement has one for each scheme.
func (c *Card) SignInOptions() []Requirement {
	if len(c.Requirements) > 0 {
		return c.Requirements
	}

	ways := c.Requirements
	for _, scheme := range c.Schemes {
		ways = append(ways, Requirement{{Scheme: scheme.Name}})
	}
	return ways
}

// DescribeRequirements describes alternative requirements, such as "API key or OAuth 2.0". It returns "" if there are none.
func (c *Card) DescribeRequirements(ways ...Requirement) string {
	var alternatives []string
	for _, requirement := range ways {
		summaries := make([]string, len(requirement))
		for i, need := range requirement {
			summaries[i] = c.Scheme(need.Scheme).Summary
			if len(need.Scopes) > 0 {
				summaries[i] += " for " + strings.Join(need.Scopes, " ")
			}
		}

		alternatives = append(alternatives, joinSummaries(summaries))
	}

	return human.JoinOr(alternatives)
}

// DescribeSignIn describes the ways to sign in.
func (c *Card) DescribeSignIn() string { return c.DescribeRequirements(c.SignInOptions()...) }

// DescribeSignInBriefly describes the ways to sign in, without flows and scopes.
func (c *Card) DescribeSignInBriefly() string {
	var alternatives []string
	for _, requirement := range c.SignInOptions() {
		summaries := make([]string, len(requirement))
		for i, need := range requirement {
			summaries[i], _, _ = strings.Cut(c.Scheme(need.Scheme).Summary, " (")
		}

		if text := joinSummaries(summaries); !slices.Contains(alternatives, text) {
			alternatives = append(alternatives, text)
		}
	}

	return human.JoinOr(alternatives)
}

// joinSummaries describes the schemes of one requirement.
func joinSummaries(summaries []string) string {
	text := strings.Join(summaries, " and ")
	if text == "" {
		return "none"
	}
	return text
}

// passwordFields names the fields that any schema in a card marks as passwords, without compiling the schemas.
func passwordFields(doc *jsondoc.Value) []string {
	var names []string

	var walk func(fieldName string, v *jsondoc.Value)
	walk = func(fieldName string, v *jsondoc.Value) {
		for _, m := range v.Members() {
			isMark := (m.Key == "format" && m.Value.Str() == "password") || (m.Key == "writeOnly" && m.Value.IsTrue())
			if isMark && !slices.Contains(names, fieldName) {
				names = append(names, fieldName)
			}
			walk(m.Key, m.Value)
		}

		for _, item := range v.Items() {
			itemName := cmp.Or(item.Get("name").Str(), fieldName)
			walk(itemName, item)
		}
	}

	walk("", doc)
	return names
}
