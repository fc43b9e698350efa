package catalog

import (
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

// Entry is an agent that is to be written to a catalog.
type Entry struct {
	Identifier string
	Name       string
	// URL is the card's. Without one, the card itself is written.
	URL  string
	Card *card.Card
	// Secrets are masked wherever they appear. Credentials in addresses are removed even if they are not listed.
	Secrets []string
}

// Write returns a catalog's text. It is indented, unless that would make it too large to read back.
func Write(entries []Entry) string {
	items := make([]*jsondoc.Value, len(entries))
	for i, e := range entries {
		items[i] = e.toJSON()
	}

	doc := jsondoc.NewObject(
		jsondoc.Pair("specVersion", jsondoc.NewString("1.0")),
		jsondoc.Pair("entries", jsondoc.NewArray(items...)),
	)

	indented := doc.Indented() + "\n"
	if err := limit.Document.Check(len(indented)); err != nil {
		return doc.String() + "\n"
	}

	return indented
}

func (e Entry) toJSON() *jsondoc.Value {
	members := []jsondoc.Member{
		optionalString("identifier", e.Identifier),
		optionalString("displayName", e.Name),
		// The official inspector reads only type. Earlier drafts of the format call it mediaType.
		optionalString("type", CardType),
		optionalString("mediaType", CardType),
		optionalString("description", e.Card.Description),
		optionalString("url", e.URL),
	}

	if tags := skillTags(e.Card); len(tags) > 0 {
		members = append(members, jsondoc.Pair("tags", jsondoc.NewStrings(tags...)))
	}
	if e.URL == "" {
		members = append(members, jsondoc.Pair("data", e.Card.Doc))
	}

	mask := secret.Mask(nil).With(e.Secrets...).OnlyDistinctive()
	return withoutSecrets(jsondoc.NewObject(members...), mask)
}

// optionalString returns a member that is left out of its object if the text is empty.
func optionalString(key, text string) jsondoc.Member {
	if text == "" {
		return jsondoc.Pair(key, nil)
	}

	return jsondoc.Pair(key, jsondoc.NewString(text))
}

// withoutSecrets leaves each string that holds no secret exactly as written, so that a signed card still verifies.
func withoutSecrets(v *jsondoc.Value, mask secret.Mask) *jsondoc.Value {
	masked := mask.Text(withoutCredentials(v.Str()))
	if masked != v.Str() {
		return jsondoc.NewString(masked)
	}

	return v.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value {
		return withoutSecrets(child, mask)
	})
}
