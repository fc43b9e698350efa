package catalog

import (
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

// Entry is an agent that is to be written to a catalog.
type Entry struct {
	Identifier, Name string
	// URL is the card's. Without one, the card itself is written.
	URL  string
	Card *card.Card
	// Secrets are masked wherever they are. Credentials in addresses need not be among them.
	Secrets []string
}

// Write returns a catalog's text, laid out for reading unless that would make it too large to read back.
func Write(entries []Entry) string {
	items := make([]*jsondoc.Value, len(entries))
	for i, e := range entries {
		items[i] = e.value()
	}

	doc := jsondoc.NewObject(jsondoc.Pair("specVersion", jsondoc.NewString("1.0")), jsondoc.Pair("entries", jsondoc.NewArray(items...)))
	if indented := doc.Indented() + "\n"; limit.Document.Check(len(indented)) == nil {
		return indented
	}
	return doc.String() + "\n"
}

func (e Entry) value() *jsondoc.Value {
	pair := func(key, text string) jsondoc.Member {
		if text == "" {
			return jsondoc.Pair(key, nil)
		}
		return jsondoc.Pair(key, jsondoc.NewString(text))
	}

	members := []jsondoc.Member{
		pair("identifier", e.Identifier), pair("displayName", e.Name),
		// The official inspector reads only type, which the format used to call mediaType.
		pair("type", CardType), pair("mediaType", CardType),
		pair("description", e.Card.Description), pair("url", e.URL),
	}

	if tags := tagsOf(e.Card); tags != nil {
		members = append(members, jsondoc.Pair("tags", jsondoc.NewStrings(tags...)))
	}
	if e.URL == "" {
		members = append(members, jsondoc.Pair("data", e.Card.Doc))
	}

	return withoutSecrets(jsondoc.NewObject(members...), secret.Mask(nil).With(e.Secrets...).OnlyDistinctive())
}

// withoutSecrets keeps the spelling of every text that holds none, so that a signed card still verifies.
func withoutSecrets(v *jsondoc.Value, mask secret.Mask) *jsondoc.Value {
	if safe := mask.Text(withoutCredentials(v.Str())); safe != v.Str() {
		return jsondoc.NewString(safe)
	}
	return v.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value { return withoutSecrets(child, mask) })
}
