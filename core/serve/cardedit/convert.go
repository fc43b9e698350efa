// Package cardedit supports the card editor. It has templates to start from, converts any card to a clean 1.0 card,
// reviews a card as it is written, and divides a large card into pages.
package cardedit

import (
	"cmp"
	"net/url"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// ToV1 converts a card to 1.0, and lists what it changed, guessed or dropped. It keeps the order of keys and any
// unknown fields. A clean 1.0 card is returned as it is, with its signatures and no changes.
func ToV1(c *card.Card) (doc *jsondoc.Value, changes []string) {
	notes := newNoteList()
	root := newRewriter(c.Fields(), notes, "", "")
	if root.Object != c.Doc {
		root.note("The card was taken out of its wrapper, and the rest of the wrapper was dropped.")
	}

	root.setText("name", c.Name)
	root.setRequiredText("description", c.Description, c.Name, "the agent's name")
	root.setRequiredText("version", c.Version, "1.0.0", "1.0.0")
	agentURL := convertInterfaces(root, c)
	convertProvider(root, c, agentURL)
	root.setText("documentationUrl", c.DocumentationURL)
	root.keep("iconUrl", jsondoc.String)

	skillsAt := root.FindStandard("skills")
	if len(c.Skills) > 0 {
		skillsAt = root.Skills()
	}

	convertCapabilities(root, c, skillsAt)
	schemes := convertSecurity(root, c)
	convertDefaultModes(root, c)
	convertSkills(root, c, skillsAt, schemes)
	convertNamedSchemas(root)

	doc = root.build()
	signatures := doc.Get("signatures")
	if notes.isEmpty() && jsondoc.Equal(doc, c.Doc) && !hasMalformedSignatures(signatures) {
		return c.Doc, nil
	}

	if signatures != nil {
		root.note("signatures was dropped: the card has changed, and must be signed again.")
	}
	return doc.With("signatures", nil), notes.lines()
}

func hasMalformedSignatures(signatures *jsondoc.Value) bool {
	if signatures.Kind() == jsondoc.Object {
		return true
	}

	return slices.ContainsFunc(signatures.Items(), func(signature *jsondoc.Value) bool {
		return signature.Get("protected").Str() == "" || signature.Get("signature").Str() == ""
	})
}

// convertProvider guesses a missing organization or URL from the provider's or the agent's host name.
func convertProvider(root *rewriter, c *card.Card, agentURL string) {
	from := root.Find("provider", jsondoc.Object)
	if c.Provider == "" && c.ProviderURL == "" {
		root.omit("provider", from)
		return
	}

	site := guessProviderSite(c.ProviderURL, agentURL)
	provider := root.child(root.valueAt(from), "provider", "")
	provider.setRequiredText("organization", c.Provider, site, site)
	provider.setRequiredText("url", c.ProviderURL, site, site)
	root.replace("provider", from, provider.build())
}

func guessProviderSite(providerURL, agentURL string) string {
	parsed, err := url.Parse(cmp.Or(providerURL, agentURL))
	if err != nil || parsed.Host == "" {
		return cmp.Or(providerURL, placeholderOrigin)
	}
	return "https://" + parsed.Hostname()
}

// convertNamedSchemas converts the card's shared schemas that are in another notation to JSON Schema.
func convertNamedSchemas(root *rewriter) {
	from := root.FindStandard("schemas")
	old := root.valueAt(from)
	if len(old.Members()) == 0 {
		return
	}

	schemas := old.MapChildren(func(_ string, original *jsondoc.Value) *jsondoc.Value {
		if converted, _ := schema.Convert(original, true); converted != nil {
			return converted
		}
		return original
	})
	root.set("schemas", from, schemas)
}
