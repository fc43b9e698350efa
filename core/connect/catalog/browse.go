package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

// browser is one reading of a catalog. Only downloads leave its goroutine, so the listing is always the same.
type browser struct {
	client *client.Client
	// home has the credentials of the address that the user gave, which go to its origin only.
	home, homeOrigin string
	// cards and catalogs hold the places of those that have been met.
	cards, catalogs  map[string]bool
	entries, fetches int
	bytes            atomic.Int64
	items            []Item
}

// level is a catalog within those around it.
type level struct {
	provenance
	path []string
	// around holds the places of this catalog and those that lead to it.
	around []string
}

// Browse lists a catalog: a file, pasted text, a URL, or a host with one at the well-known path. It contacts
// only catalogs, never agents. It fails only if the first cannot be read, or the context ends.
func Browse(ctx context.Context, c *client.Client, ref client.Ref) (Listing, error) {
	bounded, cancel := context.WithTimeout(ctx, limit.Browsing)
	defer cancel()

	b := &browser{client: c, cards: map[string]bool{}, catalogs: map[string]bool{}}
	first, doc, err := b.open(bounded, ref)
	if err == nil {
		b.bytes.Store(int64(len(first.data)))
		b.walk(bounded, doc, level{provenance: first.provenance, around: []string{placeOf(ref), placeOf(first.ref())}})
	}

	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return Listing{}, err
	}

	return Listing{text(field(doc, "host"), "displayName", "name"), first.ref().String(), b.items}, nil
}

func (b *browser) walk(ctx context.Context, doc *jsondoc.Value, at level) {
	entries, rest := entriesOf(doc, limit.CatalogEntries-b.entries)
	b.entries += len(entries)
	downloads := b.downloadNested(ctx, entries, at)
	for i, e := range entries {
		var why *skip
		e.Path = at.path
		switch {
		case e.Skipped != "":
		case e.kind == cardKind:
			why = b.readAgent(&e, at.provenance)
		case e.kind == catalogKind:
			why = b.enter(ctx, e, downloads[i], at)
			if why == nil {
				continue
			}
		case e.kind == endpointKind:
			why = &skip{OtherType, "It is an endpoint with no card."}
		case e.mediaType == "":
			why = &skip{Invalid, "It has no type."}
		default:
			why = &skip{OtherType, "It is " + human.Line(e.mediaType, 100) + ", not an A2A agent."}
		}

		if why != nil {
			e.Item = e.skipped(why)
		}

		b.items = append(b.items, e.Item)
	}

	if rest > 0 {
		why := &skip{TooMany, "The limit is " + human.Number(limit.CatalogEntries) + " entries in all."}
		b.items = append(b.items, Item{Name: human.Number(rest) + " more", Path: at.path}.skipped(why))
	}
}

// readAgent gives an entry its reference. As in the official inspector, a card in the entry wins over its URL.
func (b *browser) readAgent(e *entry, from provenance) (why *skip) {
	place := ""
	if e.data != nil {
		why = readInline(e, from)
		place = e.Identifier + "\n" + e.CardName
	} else {
		var lifted bool
		e.Ref, lifted, why = from.resolve(e.url)
		if lifted {
			e.Note = "The credentials in its url were left out."
		}

		place = placeOf(e.Ref)
		e.PublicOnly = from.public
	}

	if why != nil {
		return why
	}
	if b.cards[place] {
		return &skip{Repeated, "It is listed above."}
	}

	b.cards[place] = true
	return nil
}

func readInline(e *entry, from provenance) *skip {
	compact := e.data.String()
	c, err := card.Read(card.Source{Data: []byte(compact)})
	if err != nil {
		return &skip{Invalid, err.Error() + "."}
	}

	e.Ref.Pasted, e.CardName, e.Name, e.Description = compact, c.Name, cmp.Or(e.DisplayName, c.Name), cmp.Or(e.Description, c.Description)
	if e.Identifier == "" {
		e.Identifier = fmt.Sprintf("urn:sha256:%x", sha256.Sum256([]byte(compact)))
	}
	if e.Tags == nil {
		e.Tags = tagsOf(c)
	}

	for _, i := range c.Interfaces {
		spelt := i.URL
		if !strings.Contains(spelt, "://") {
			spelt = "//" + spelt // As a gRPC address may be.
		}
		if address, err := url.Parse(spelt); err == nil && address.Host != "" && from.refusal(address) != nil {
			return from.refusal(address)
		}
	}

	return nil
}

const maxTags = 20

func tagsOf(c *card.Card) (tags []string) {
	for _, skill := range c.Skills {
		for _, tag := range skill.Tags {
			if len(tags) < maxTags && !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}
