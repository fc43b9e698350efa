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

// The most items of each list that the card tab shows.
const (
	maxInterfaces = 50
	maxExtensions = 20
	maxAdditions  = 40
	maxFindings   = 5
	maxTags       = 60
	maxExamples   = 30
)

func firstN[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// factsView lists the card's main properties.
func (t *CardTab) factsView() kit.View {
	c := t.found.Card
	facts := kit.Column(7)

	if c.Provider != "" {
		facts.Add(factRow("Provider", linkView(c.Provider, c.ProviderURL)))
	}
	if c.DocumentationURL != "" {
		facts.Add(factRow("Docs", linkView(c.DocumentationURL, c.DocumentationURL)))
	}

	facts.Add(
		factRow("Interfaces", kit.NewText(summariseInterfaces(c), theme.Body)),
		factRow("Supports", featuresView(c)),
	)
	if len(c.Extensions) > 0 {
		facts.Add(factRow("Extensions", extensionsView(c)))
	}

	signIn := cmp.Or(c.DescribeSignInBriefly(), "None")
	isExtended := c.Public != nil
	facts.Add(
		factRow("Sign-in", kit.NewText(human.Line(signIn, 600), theme.Body)),
		factRow("Signature", signatureView(t.found.Source.Signature, isExtended)),
		factRow("Fetched", t.fetched),
	)

	source := cmp.Or(t.found.Source.URL, t.agent.Ref.String())
	t.addresses.Set(addressesView(c, source))
	return facts.Add(t.addressesToggle, t.addresses)
}

func factRow(name string, value kit.View) kit.View {
	left := kit.FixedWidth(92, kit.NewLabel(name, theme.MutedBody))
	right := kit.Grow(kit.Column(0, value))
	return kit.Row(0, left, right).AlignTop()
}

// linkView shows text as a link, or as plain text if the address is not one to open in a browser.
func linkView(text, address string) kit.View {
	open := kit.BrowserAction(address)
	style := theme.Body
	if open != nil {
		style = style.WithColor(theme.Accent)
	}

	var rich kit.RichText
	rich.Link(human.Line(text, 300), style, open)
	return rich.View()
}

func featuresView(c *card.Card) kit.View {
	pills := kit.Flow(4)
	for _, feature := range c.Features() {
		pills.Add(kit.NewPill(kit.Badge{Label: feature, Color: theme.Success}))
	}

	if pills.Len() == 0 {
		pills.Add(kit.NewLabel("Instant replies only", theme.Body))
	}
	return pills
}

// summariseInterfaces returns a line for each binding, with its versions.
func summariseInterfaces(c *card.Card) string {
	var bindings []string
	versions := map[string][]string{}
	for _, iface := range firstN(c.Interfaces, maxInterfaces) {
		binding, version, _ := strings.Cut(iface.Title(), " · ")
		if versions[binding] == nil {
			bindings = append(bindings, binding)
		}
		if !slices.Contains(versions[binding], version) {
			versions[binding] = append(versions[binding], version)
		}
	}

	lines := make([]string, len(bindings))
	for i, binding := range bindings {
		lines[i] = human.Line(binding+" "+strings.Join(versions[binding], ", "), 80)
	}
	return cmp.Or(strings.Join(lines, "\n"), "None")
}

// addressesView lists each URL once, under the interfaces that it serves, and then the card's source.
func addressesView(c *card.Card, source string) kit.View {
	var urls []string
	titles := map[string][]string{}
	for _, iface := range firstN(c.Interfaces, maxInterfaces) {
		if titles[iface.URL] == nil {
			urls = append(urls, iface.URL)
		}
		title := strings.Replace(iface.Title(), " · ", " ", 1)
		titles[iface.URL] = append(titles[iface.URL], title)
	}

	var rich kit.RichText
	for _, url := range urls {
		heading := strings.Join(titles[url], ", ")
		rich.Add(human.Line(heading, 200)+"\n", theme.Body)
		rich.Add(human.Line(url, 300)+"\n", theme.ID)
	}

	rich.Add("The card\n", theme.Body)
	rich.Add(source, theme.ID)
	return rich.View()
}

var extensionNames = map[string]string{
	card.MediaTypeSchemas: "Media Type Schemas",
	card.InvocationHints:  "Skill Invocation Hints",
	card.NamedSchemas:     "Named schemas",
	card.StructuredInput:  "Structured Input",
}

func extensionsView(c *card.Card) kit.View {
	var lines []string
	for _, extension := range firstN(c.Extensions, maxExtensions) {
		line, known := extensionNames[extension.URI]
		if !known {
			line = human.Line(extension.URI, 200)
		}
		if extension.Required {
			line += " (required)"
		}
		lines = append(lines, line)
	}
	return kit.NewText(strings.Join(lines, "\n"), theme.Body)
}

var signatureBadges = map[signature.State]kit.Badge{
	signature.Verified:     {Icon: kit.IconCheck, Label: "Verified", Color: theme.Success},
	signature.Invalid:      {Icon: kit.IconClose, Label: "Invalid", Color: theme.Error},
	signature.Unverifiable: {Icon: kit.IconQuestion, Label: "Unverifiable", Color: theme.Warning},
}

func signatureView(verdict signature.Verdict, isExtended bool) kit.View {
	badge, signed := signatureBadges[verdict.State]
	if !signed {
		return kit.NewLabel("Unsigned", theme.Body)
	}
	if verdict.Uncovered != nil {
		badge.Label = "Verified in part"
		badge.Color = theme.Warning
	}

	explanation := verdict.Describe()
	if isExtended {
		explanation += " This applies to the public card."
	}

	return kit.Column(3,
		kit.Row(0, kit.NewPill(badge)),
		kit.NewText(human.Line(explanation, 900), theme.Caption),
	)
}

// additionsSection lists what an extended card adds to the public one. It is nil for a public card.
func additionsSection(c *card.Card) kit.View {
	if c.Public == nil {
		return nil
	}

	lines := firstN(c.DescribeAdditions(), maxAdditions)
	text := cmp.Or(strings.Join(lines, "\n"), "Nothing")
	return section("THE EXTENDED CARD ADDS", kit.NewText(text, theme.Body))
}
