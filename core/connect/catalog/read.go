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

// kindsByMediaType includes the media types of the format's drafts.
var kindsByMediaType = map[string]kind{
	CardType:                                 cardKind,
	"application/a2a-agent+json":             cardKind,
	"application/vnd.a2a.card.v1+json":       cardKind,
	"application/vnd.lf.ai.card.a2a.v1+json": cardKind,

	CatalogType: catalogKind,
	"application/vnd.aaif.ai.catalog.v1+json": catalogKind,
	"application/vnd.lf.ai.catalog.v1+json":   catalogKind,
}

func kindOf(mediaType string) kind {
	withoutParameters, _, _ := strings.Cut(mediaType, ";")
	return kindsByMediaType[strings.ToLower(strings.TrimSpace(withoutParameters))]
}

// inspectorKey is the extension under which the official inspector keeps its own settings.
const inspectorKey = "com.github.a2aproject.inspector"

// entry is one of a catalog's entries, in whichever draft of the format it was written.
type entry struct {
	Item
	kind      kind
	mediaType string
	url       string
	version   string
	updatedAt string
	data      *jsondoc.Value
}

// field finds a member under any of its names, in camelCase or snake_case. Null and "" count as absent.
func field(object *jsondoc.Value, names ...string) *jsondoc.Value {
	for _, name := range names {
		for _, member := range slices.Backward(object.Members()) {
			if keyMatches(member.Key, name) && !isBlank(member.Value) {
				return member.Value
			}
		}
	}

	return nil
}

func keyMatches(key, name string) bool {
	if strings.EqualFold(key, name) {
		return true
	}

	return strings.Contains(key, "_") && strings.EqualFold(jsondoc.CamelCase(key), name)
}

func isBlank(v *jsondoc.Value) bool {
	if v.Kind() == jsondoc.String {
		return strings.TrimSpace(v.Str()) == ""
	}

	return v.Kind() == jsondoc.Null
}

// fieldText returns a field that is a string or a number, or "".
func fieldText(object *jsondoc.Value, names ...string) string {
	value := field(object, names...)
	if value.Kind() != jsondoc.String && value.Kind() != jsondoc.Number {
		return ""
	}

	return strings.TrimSpace(value.Text())
}

var errIsCard = errors.New("it is an agent's card")

// parseCatalog parses a catalog's bytes. Its error completes "… is not a catalog: ".
func parseCatalog(data []byte) (*jsondoc.Value, error) {
	doc, err := parseJSON(data)
	switch {
	case err == nil:
		return doc, checkCatalog(doc)
	case len(data) == 0:
		return nil, errors.New("it is empty")
	case transport.IsHTML(data):
		return nil, errors.New("it is an HTML page")
	default:
		return nil, fmt.Errorf("invalid JSON at %w", err)
	}
}

func parseJSON(data []byte) (*jsondoc.Value, error) {
	text, err := jsondoc.DecodeText(data)
	if err != nil {
		return nil, err
	}

	return jsondoc.ParseTree(client.TrimCodeFence(text))
}

// checkCatalog returns an error if a document is not a catalog of a known version.
func checkCatalog(doc *jsondoc.Value) error {
	version := strings.TrimPrefix(fieldText(doc, "specVersion"), "v")
	majorText, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(majorText) // A catalog whose version is not a number is read anyway.
	entries := field(doc, "entries")

	switch {
	case major > 1:
		return fmt.Errorf("its specVersion is %d.x, and only 1.x is known", major)
	case entries.Kind() == jsondoc.Array:
		return nil
	case entries == nil && card.Detect(doc) == card.DefinitelyCard:
		return errIsCard
	default:
		return errors.New("it has no list of entries")
	}
}

// readEntries reads up to maxEntries of a catalog's entries, and counts the rest.
func readEntries(doc *jsondoc.Value, maxEntries int) (entries []entry, omitted int) {
	readList := func(list *jsondoc.Value, listKind kind) {
		items := list.Items()
		count := min(len(items), maxEntries-len(entries))
		for _, item := range items[:count] {
			entries = append(entries, readEntry(item, listKind))
		}

		omitted += len(items) - count
	}

	readList(field(doc, "entries"), otherKind)
	readList(field(doc, "collections"), catalogKind) // A draft of the format lists nested catalogs separately.
	readList(inspectorSettings(doc).Get("endpoints"), endpointKind)

	skipOlderVersions(entries)
	return entries, omitted
}

func inspectorSettings(object *jsondoc.Value) *jsondoc.Value {
	return field(object, "extensions").Get(inspectorKey)
}

// readEntry reads one entry. The list's kind wins over the entry's own, unless it is otherKind.
func readEntry(v *jsondoc.Value, listKind kind) entry {
	e := entry{
		Item: Item{
			Identifier:  withoutCredentials(fieldText(v, "identifier", "id")),
			DisplayName: fieldText(v, "displayName", "name"),
			Description: fieldText(v, "description"),
			Tags:        readTags(field(v, "tags")),
		},
		mediaType: fieldText(v, "type", "mediaType"),
		url:       fieldText(v, "url"),
		version:   fieldText(v, "version"),
		updatedAt: fieldText(v, "updatedAt"),
		data:      field(v, "data", "inline"),
	}

	// The data may be JSON in a string.
	if embedded, err := jsondoc.Parse(e.data.Str()); err == nil {
		e.data = embedded
	}

	e.kind = cmp.Or(listKind, kindOf(e.mediaType), kindOf(fieldText(v, "mediaType")))
	if e.kind == otherKind && (e.mediaType == "" || e.mediaType == "application/json") {
		e.kind = e.guessKind()
	}

	inspectorName := fieldText(inspectorSettings(v), "name")
	e.Name = cmp.Or(e.DisplayName, inspectorName, e.Identifier, withoutCredentials(e.url), "Unnamed entry")

	return e
}

// readTags accepts a list of strings, or one string.
func readTags(v *jsondoc.Value) []string {
	var tags []string
	if v.Str() != "" {
		tags = append(tags, v.Str())
	}

	for _, item := range v.Items() {
		if item.Str() != "" {
			tags = append(tags, item.Str())
		}
	}

	return tags
}

func (e *entry) guessKind() kind {
	switch {
	case card.Detect(e.data) == card.DefinitelyCard, looksLikeCardURL(e.url):
		return cardKind
	case checkCatalog(e.data) == nil, strings.HasSuffix(e.url, WellKnown):
		return catalogKind
	default:
		return otherKind
	}
}
