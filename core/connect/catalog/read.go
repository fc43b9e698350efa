package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// kind is what an entry holds.
type kind uint8

const (
	otherKind kind = iota
	cardKind
	catalogKind
	// endpointKind is an address with no card, which the official inspector keeps beside the entries.
	endpointKind
)

// kinds includes the types of the format's drafts.
var kinds = map[string]kind{
	CardType: cardKind, "application/a2a-agent+json": cardKind, "application/vnd.a2a.card.v1+json": cardKind, "application/vnd.lf.ai.card.a2a.v1+json": cardKind,
	CatalogType: catalogKind, "application/vnd.aaif.ai.catalog.v1+json": catalogKind, "application/vnd.lf.ai.catalog.v1+json": catalogKind,
}

func kindOf(mediaType string) kind {
	bare, _, _ := strings.Cut(mediaType, ";")
	return kinds[strings.ToLower(strings.TrimSpace(bare))]
}

// inspectorKey is the extension under which the official inspector keeps its own settings.
const inspectorKey = "com.github.a2aproject.inspector"

// entry is one of a catalog's entries, whatever its spelling.
type entry struct {
	Item
	kind                             kind
	mediaType, url, version, updated string
	data                             *jsondoc.Value
}

// field finds a member under any of its names, in camelCase or snake_case. Null and "" count as absent.
func field(object *jsondoc.Value, names ...string) *jsondoc.Value {
	for _, name := range names {
		for _, m := range slices.Backward(object.Members()) {
			if isBlank := m.Value.Kind() == jsondoc.Null || m.Value.Kind() == jsondoc.String && strings.TrimSpace(m.Value.Str()) == ""; !isBlank &&
				(strings.EqualFold(m.Key, name) || strings.Contains(m.Key, "_") && strings.EqualFold(jsondoc.CamelCase(m.Key), name)) {
				return m.Value
			}
		}
	}
	return nil
}

func text(object *jsondoc.Value, names ...string) string {
	if found := field(object, names...); found.Kind() == jsondoc.String || found.Kind() == jsondoc.Number {
		return strings.TrimSpace(found.Text())
	}
	return ""
}

var errCard = errors.New("it is an agent's card")

// parse reads a catalog's bytes. Its error completes "… is not a catalog: ".
func parse(data []byte) (doc *jsondoc.Value, err error) {
	source, err := jsondoc.FileText(data)
	if err == nil {
		doc, err = jsondoc.Parse(client.Unfenced(source))
	}

	switch {
	case err == nil:
		return doc, check(doc)
	case len(data) == 0:
		return nil, errors.New("it is empty")
	case transport.IsHTML(data):
		return nil, errors.New("it is an HTML page")
	}

	return nil, fmt.Errorf("invalid JSON at %w", err)
}

func check(doc *jsondoc.Value) error {
	version := text(doc, "specVersion")
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	number, _ := strconv.Atoi(major) // One that is no number is read as best it can be.
	switch entries := field(doc, "entries"); {
	case number > 1:
		return fmt.Errorf("its specVersion is %d.x, and only 1.x is known", number)
	case entries.Kind() == jsondoc.Array:
		return nil
	case entries == nil && card.Resemblance(doc) == card.SurelyCard:
		return errCard
	}

	return errors.New("it has no list of entries")
}

// entriesOf reads at most so many of a catalog's entries, and counts the rest.
func entriesOf(doc *jsondoc.Value, most int) (entries []entry, rest int) {
	for _, list := range []struct {
		*jsondoc.Value
		kind kind
	}{
		{field(doc, "entries"), otherKind},
		{field(doc, "collections"), catalogKind}, // A draft listed nested catalogs apart.
		{field(doc, "extensions").Get(inspectorKey).Get("endpoints"), endpointKind},
	} {
		taken := min(len(list.Items()), most-len(entries))
		for _, item := range list.Items()[:taken] {
			entries = append(entries, readEntry(item, list.kind))
		}
		rest += len(list.Items()) - taken
	}

	supersede(entries)
	return entries, rest
}

func readEntry(v *jsondoc.Value, known kind) entry {
	e := entry{
		Item:      Item{Identifier: withoutCredentials(text(v, "identifier", "id")), DisplayName: text(v, "displayName", "name"), Description: text(v, "description")},
		mediaType: text(v, "type", "mediaType"), url: text(v, "url"), version: text(v, "version"), updated: text(v, "updatedAt"), data: field(v, "data", "inline"),
	}

	if embedded, err := jsondoc.Parse(e.data.Str()); err == nil {
		e.data = embedded
	}

	tags := field(v, "tags")
	for _, tag := range append([]*jsondoc.Value{tags}, tags.Items()...) {
		if tag.Str() != "" {
			e.Tags = append(e.Tags, tag.Str())
		}
	}

	e.kind = cmp.Or(known, kindOf(e.mediaType), kindOf(text(v, "mediaType")))
	if e.kind == otherKind && (e.mediaType == "" || e.mediaType == "application/json") {
		e.kind = e.guessKind()
	}

	e.Name = cmp.Or(e.DisplayName, text(field(v, "extensions").Get(inspectorKey), "name"), e.Identifier, withoutCredentials(e.url), "Unnamed entry")
	return e
}

func (e entry) guessKind() kind {
	switch {
	case card.Resemblance(e.data) == card.SurelyCard, namesCard(e.url):
		return cardKind
	case check(e.data) == nil, strings.HasSuffix(e.url, WellKnown):
		return catalogKind
	}
	return otherKind
}
