package agents

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/signature"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const mostInterfaces = 50

func (t *CardTab) facts() kit.View {
	c := t.found.Card
	facts := kit.Column(7)
	fact := func(name string, value kit.View) {
		facts.Add(kit.Row(0, kit.Fixed(92, kit.NewLabel(name, theme.Quiet)), kit.Grow(kit.Column(0, value))).AlignTop())
	}
	linked := func(text, address string) kit.View {
		open := kit.Opener(address)
		style := theme.Body
		if open != nil {
			style = style.In(theme.Accent)
		}
		return new(kit.Rich).Link(human.Line(text, 300), style, open).View()
	}

	if c.Provider != "" {
		fact("Provider", linked(c.Provider, c.ProviderURL))
	}
	if c.DocumentationURL != "" {
		fact("Docs", linked(c.DocumentationURL, c.DocumentationURL))
	}

	fact("Interfaces", kit.NewText(interfacesBriefly(c), theme.Body))
	supports := kit.Flow(4)
	for _, feature := range c.Features() {
		supports.Add(kit.NewPill(kit.Badge{Word: feature, Color: theme.OK}))
	}

	if supports.Len() == 0 {
		supports.Add(kit.NewLabel("Instant replies only", theme.Body))
	}

	fact("Supports", supports)
	if len(c.Extensions) > 0 {
		fact("Extensions", extensions(c))
	}

	fact("Sign-in", kit.NewText(human.Line(cmp.Or(c.SignInBriefly(), "None"), 600), theme.Body))
	fact("Signature", verdict(t.found.Source.Signature, c.Public != nil))
	fact("Fetched", t.fetched)
	t.addresses.Set(addresses(c, cmp.Or(t.found.Source.URL, t.agent.Ref.String())))
	return facts.Add(t.addressesToggle, t.addresses)
}

// interfacesBriefly names each binding once, with its versions.
func interfacesBriefly(c *card.Card) string {
	var bindings []string
	versions := map[string][]string{}
	for _, at := range c.Interfaces[:min(len(c.Interfaces), mostInterfaces)] {
		binding, version, _ := strings.Cut(at.Title(), " · ")
		if versions[binding] == nil {
			bindings = append(bindings, binding)
		}
		if !slices.Contains(versions[binding], version) {
			versions[binding] = append(versions[binding], version)
		}
	}

	for i, binding := range bindings {
		bindings[i] = human.Line(binding+" "+strings.Join(versions[binding], ", "), 80)
	}

	return cmp.Or(strings.Join(bindings, "\n"), "None")
}

// addresses gives each address once, under what answers there.
func addresses(c *card.Card, source string) kit.View {
	var distinct []string
	titles := map[string][]string{}
	for _, at := range c.Interfaces[:min(len(c.Interfaces), mostInterfaces)] {
		if titles[at.URL] == nil {
			distinct = append(distinct, at.URL)
		}
		titles[at.URL] = append(titles[at.URL], strings.Replace(at.Title(), " · ", " ", 1))
	}

	var rich kit.Rich
	for _, address := range distinct {
		rich.Add(human.Line(strings.Join(titles[address], ", "), 200)+"\n", theme.Body).Add(human.Line(address, 300)+"\n", theme.ID)
	}

	return rich.Add("The card\n", theme.Body).Add(source, theme.ID).View()
}

var extensionNames = map[string]string{
	card.MediaTypeSchemas: "Media Type Schemas", card.InvocationHints: "Skill Invocation Hints",
	card.NamedSchemas: "Named schemas", card.StructuredInput: "Structured Input",
}

func extensions(c *card.Card) kit.View {
	var lines []string
	for _, extension := range c.Extensions[:min(len(c.Extensions), 20)] {
		line := cmp.Or(extensionNames[extension.URI], human.Line(extension.URI, 200))
		if extension.Required {
			line += " (required)"
		}
		lines = append(lines, line)
	}
	return kit.NewText(strings.Join(lines, "\n"), theme.Body)
}

var signatureBadges = map[signature.State]kit.Badge{
	signature.Verified:     {Icon: kit.IconCheck, Word: "Verified", Color: theme.OK},
	signature.Invalid:      {Icon: kit.IconClose, Word: "Invalid", Color: theme.Bad},
	signature.Unverifiable: {Icon: kit.IconQuestion, Word: "Unverifiable", Color: theme.Warn},
}

func verdict(v signature.Verdict, extended bool) kit.View {
	badge, signed := signatureBadges[v.State]
	if !signed {
		return kit.NewLabel("Unsigned", theme.Body)
	}

	about := v.Words()
	if extended {
		about += " This is of the public card."
	}

	if v.Uncovered != nil {
		badge.Word = "Verified in part"
		badge.Color = theme.Warn
	}

	return kit.Column(3, kit.Row(0, kit.NewPill(badge)), kit.NewText(human.Line(about, 900), theme.Caption))
}

func additionsSection(c *card.Card) kit.View {
	if c.Public == nil {
		return nil
	}
	lines := c.Additions()
	return section("THE EXTENDED CARD ADDS", kit.NewText(cmp.Or(strings.Join(lines[:min(len(lines), 40)], "\n"), "Nothing"), theme.Body))
}
