package card

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Requirement is schemes that are needed together. An empty one means that no sign-in is needed.
type Requirement []Need

// Need is a scheme, by its name, with the scopes that it must grant.
type Need struct {
	Scheme string
	Scopes []string
}

func (r *reader) security() {
	c := r.card
	r.schemes = r.typed(r.scopes, "securitySchemes", jsondoc.Object)
	for _, m := range r.schemes.Members() {
		c.Schemes = append(c.Schemes, r.scheme(m.Key, cmp.Or(m.Value.Get("type").Str(), m.Value.Str()), place{Value: m.Value}))
	}

	// 0.1 and site agents only name their schemes.
	legacy := r.find(r.scopes, "authentication", isAnything)
	for _, name := range slices.Concat(legacy.list(), legacy.child("schemes").list(), legacy.child("type").list()) {
		details := legacy
		if parsed, err := jsondoc.Parse(name); err == nil {
			name = cmp.Or(parsed.Get("scheme").Str(), parsed.Get("type").Str(), name)
			details = place{Value: parsed}
		}

		if !strings.EqualFold(name, "none") && !strings.EqualFold(name, "public") {
			c.Schemes = append(c.Schemes, r.scheme(name, name, details))
		}
	}

	c.Requirements = r.requirements(r.scopes)
}

// requirements reads both versions' lists, which one card may have side by side.
func (r *reader) requirements(scopes []place) (all []Requirement) {
	for _, name := range []string{"securityRequirements", "security"} {
		for _, item := range r.typed(scopes, name, jsondoc.Array).Items() {
			var together Requirement
			for _, m := range cmp.Or(item.Get("schemes"), item).Members() {
				together = append(together, Need{m.Key, place{Value: cmp.Or(m.Value.Get("list"), m.Value)}.list()})
			}

			if !slices.ContainsFunc(all, func(earlier Requirement) bool {
				return slices.EqualFunc(earlier, together, func(a, b Need) bool { return a.Scheme == b.Scheme && slices.Equal(a.Scopes, b.Scopes) })
			}) && len(all) < maxPerRule {
				all = append(all, together)
			}
		}
	}

	return all
}

// Scheme returns the scheme of a name. Of one that the card does not declare, only the name can tell.
func (c *Card) Scheme(name string) Scheme {
	if i := slices.IndexFunc(c.Schemes, func(s Scheme) bool { return s.Name == name }); i >= 0 {
		return c.Schemes[i]
	}
	return new(reader).scheme(name, name, place{})
}

// Ways returns the alternatives for signing in. A card that states no requirement has one for each scheme.
func (c *Card) Ways() []Requirement {
	ways := c.Requirements
	for i := 0; i < len(c.Schemes) && len(c.Requirements) == 0; i++ {
		ways = append(ways, Requirement{{Scheme: c.Schemes[i].Name}})
	}
	return ways
}

// Word words alternatives, such as "API key or OAuth 2.0". It is "" for none.
func (c *Card) Word(ways ...Requirement) string {
	var texts []string
	for _, together := range ways {
		words := make([]string, len(together))
		for i, need := range together {
			words[i] = c.Scheme(need.Scheme).Summary
			if len(need.Scopes) > 0 {
				words[i] += " for " + strings.Join(need.Scopes, " ")
			}
		}

		texts = append(texts, cmp.Or(strings.Join(words, " and "), "none"))
	}

	return human.Or(texts)
}

// SignIn words the ways to sign in.
func (c *Card) SignIn() string { return c.Word(c.Ways()...) }

// SignInBriefly is SignIn without flows and scopes.
func (c *Card) SignInBriefly() string {
	var texts []string
	for _, together := range c.Ways() {
		words := make([]string, len(together))
		for i, need := range together {
			words[i], _, _ = strings.Cut(c.Scheme(need.Scheme).Summary, " (")
		}

		if text := cmp.Or(strings.Join(words, " and "), "none"); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}

	return human.Or(texts)
}

// passwordFields names the fields that any schema of a card marks as passwords, without compiling one.
func passwordFields(doc *jsondoc.Value) (names []string) {
	var walk func(key string, v *jsondoc.Value)
	walk = func(key string, v *jsondoc.Value) {
		for _, m := range v.Members() {
			if m.Key == "format" && m.Value.Str() == "password" && !slices.Contains(names, key) {
				names = append(names, key)
			}
			walk(m.Key, m.Value)
		}

		for _, item := range v.Items() {
			walk(cmp.Or(item.Get("name").Str(), key), item)
		}
	}

	walk("", doc)
	return names
}
