// Package cardedit makes the cards that the editor starts from: templates, and any card as a clean 1.0 one.
package cardedit

import (
	"cmp"
	"net/url"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// ToV1 rewrites a card as 1.0 spells it, and says what was changed, guessed or dropped. Key order and
// unknown fields are kept. A clean 1.0 card comes back as it is, signatures and all, with no notes.
func ToV1(c *card.Card) (doc *jsondoc.Value, changes []string) {
	said := &notes{places: map[note][]string{}}
	o := said.rewrite(c.Fields(), "", "")
	if o.Object != c.Doc {
		o.note("The card was taken out of its wrapper, and the rest of that was dropped.")
	}

	o.text("name", c.Name)
	o.requiredText("description", c.Description, c.Name, "the agent's name")
	o.requiredText("version", c.Version, "1.0.0", "1.0.0")
	address := o.interfaces(c)
	o.provider(c, address)
	o.text("documentationUrl", c.DocumentationURL)
	o.ownText("iconUrl")
	skillsAt := o.Own("skills")
	if len(c.Skills) > 0 {
		skillsAt = o.Skills()
	}

	o.capabilities(c, skillsAt)
	schemes := o.security(c)
	o.defaultModes("defaultInputModes", c.InputModes, slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return s.Input != nil }))
	o.defaultModes("defaultOutputModes", c.OutputModes, slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return s.Output != nil }))
	o.skills(c, skillsAt, schemes)
	o.namedSchemas()
	doc = o.done()
	if len(said.order) == 0 && jsondoc.Equal(doc, c.Doc) && !slices.ContainsFunc(doc.Get("signatures").Items(), isNoSignature) && doc.Get("signatures").Kind() != jsondoc.Object {
		return c.Doc, nil
	}
	if signatures := doc.Get("signatures"); signatures != nil {
		o.note("signatures was dropped: the card has changed, and must be signed again.")
	}

	return doc.With("signatures", nil), said.lines()
}

func isNoSignature(v *jsondoc.Value) bool {
	return v.Get("protected").Str() == "" || v.Get("signature").Str() == ""
}

func (o *object) defaultModes(name string, modes []string, hasSchemas bool) {
	if hasSchemas {
		o.requiredList(name, mediaTypes(modes), []string{"application/json", "text/plain"}, "JSON and plain text")
	} else {
		o.requiredList(name, mediaTypes(modes), []string{"text/plain"}, "plain text")
	}
}

// provider guesses what is missing from the agent's address.
func (o *object) provider(c *card.Card, agentAddress string) {
	from := o.Find("provider", jsondoc.Object)
	if c.Provider+c.ProviderURL == "" {
		o.set("provider", from, nil)
		return
	}

	site := cmp.Or(c.ProviderURL, placeholderOrigin)
	if address, err := url.Parse(cmp.Or(c.ProviderURL, agentAddress)); err == nil && address.Host != "" {
		site = "https://" + address.Hostname()
	}

	p := o.inner(o.at(from), "provider", "")
	p.requiredText("organization", c.Provider, site, site)
	if c.ProviderURL == "" {
		p.guess("url", p.Own("url"), jsondoc.NewString(site), site)
	} else {
		p.text("url", c.ProviderURL)
	}

	o.put("provider", from, p.done())
}

// namedSchemas converts the shared schemas that are in another notation.
func (o *object) namedSchemas() {
	from := o.Own("schemas")
	if len(o.at(from).Members()) == 0 {
		return
	}

	o.set("schemas", from, o.at(from).MapChildren(func(_ string, written *jsondoc.Value) *jsondoc.Value {
		converted, _ := schema.Convert(written, true)
		return cmp.Or(converted, written)
	}))
}
