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

const maxTags = 20

// browser is one reading of a catalog. Only downloads run on other goroutines, so the listing is deterministic.
type browser struct {
	client *client.Client
	// accountID selects the credentials of the address that the user gave. They go to accountOrigin only.
	accountID     string
	accountOrigin string

	seenCards    map[string]bool
	seenCatalogs map[string]bool
	entryCount   int
	fetchCount   int
	bytesRead    atomic.Int64

	items []Item
}

// level is a catalog's position among nested catalogs.
type level struct {
	source
	path []string
	// ancestors holds the keys of this catalog and of those that lead to it.
	ancestors []string
}

// Browse lists a catalog: a file, pasted text, a URL, or a host with one at the well-known path. It contacts
// only catalogs, never agents. It fails only if the top catalog cannot be read, or the context ends.
func Browse(ctx context.Context, c *client.Client, ref client.Ref) (Listing, error) {
	listing, err := browse(ctx, c, ref)
	if ctx.Err() != nil {
		return Listing{}, context.Cause(ctx)
	}

	return listing, err
}

// browse lists what can be read within the time limit.
func browse(ctx context.Context, c *client.Client, ref client.Ref) (Listing, error) {
	ctx, cancel := context.WithTimeout(ctx, limit.BrowseTimeout)
	defer cancel()

	b := &browser{client: c, seenCards: map[string]bool{}, seenCatalogs: map[string]bool{}}
	top, doc, err := b.open(ctx, ref)
	if err != nil {
		return Listing{}, err
	}

	b.bytesRead.Store(int64(len(top.data)))
	b.walk(ctx, doc, level{source: top.source, ancestors: []string{refKey(ref), refKey(top.ref())}})

	name := fieldText(field(doc, "host"), "displayName", "name")
	return Listing{Name: name, Source: top.ref().String(), Items: b.items}, nil
}

func (b *browser) walk(ctx context.Context, doc *jsondoc.Value, at level) {
	entries, omitted := readEntries(doc, limit.CatalogEntries-b.entryCount)
	b.entryCount += len(entries)
	downloads := b.downloadNested(ctx, entries, at)

	for i, e := range entries {
		e.Path = at.path

		var rejected *rejection
		switch {
		case e.Skipped != "": // It is an older version.
		case e.kind == cardKind:
			rejected = b.resolveAgent(&e, at.source)
		case e.kind == catalogKind:
			rejected = b.walkNested(ctx, e, downloads[i], at)
			if rejected == nil {
				continue
			}
		case e.kind == endpointKind:
			rejected = reject(OtherType, "It is an endpoint with no card.")
		case e.mediaType == "":
			rejected = reject(Invalid, "It has no type.")
		default:
			rejected = reject(OtherType, "It is "+human.Line(e.mediaType, 100)+", not an A2A agent.")
		}

		if rejected != nil {
			e.skip(rejected)
		}
		b.items = append(b.items, e.Item)
	}

	if omitted > 0 {
		rest := Item{Name: human.Number(omitted) + " more", Path: at.path}
		rest.skip(reject(TooMany, "The limit is "+human.Number(limit.CatalogEntries)+" entries in all."))
		b.items = append(b.items, rest)
	}
}

// resolveAgent sets an entry's reference. As in the official inspector, an inline card wins over the entry's URL.
func (b *browser) resolveAgent(e *entry, from source) *rejection {
	var key string
	var rejected *rejection
	if e.data != nil {
		rejected = e.readInlineCard(from)
		key = e.Identifier + "\n" + e.CardName
	} else {
		rejected = e.resolveURL(from)
		key = refKey(e.Ref)
	}

	if rejected != nil {
		return rejected
	}
	if b.seenCards[key] {
		return reject(Repeated, "It is listed above.")
	}

	b.seenCards[key] = true
	return nil
}

func (e *entry) resolveURL(from source) *rejection {
	ref, hadCredentials, rejected := from.resolve(e.url)
	e.Ref = ref
	e.PublicOnly = from.public
	if hadCredentials {
		e.Note = "The credentials in its url were left out."
	}

	return rejected
}

func (e *entry) readInlineCard(from source) *rejection {
	compact := e.data.String()
	c, err := card.Read(card.Source{Data: []byte(compact)})
	if err != nil {
		return reject(Invalid, err.Error()+".")
	}

	e.Ref.Pasted = compact
	e.CardName = c.Name
	e.Name = cmp.Or(e.DisplayName, c.Name)
	e.Description = cmp.Or(e.Description, c.Description)

	if e.Identifier == "" {
		e.Identifier = fmt.Sprintf("urn:sha256:%x", sha256.Sum256([]byte(compact)))
	}
	if e.Tags == nil {
		e.Tags = skillTags(c)
	}

	for _, offered := range c.Interfaces {
		rawURL := offered.URL
		if !strings.Contains(rawURL, "://") {
			rawURL = "//" + rawURL // A gRPC address may have no scheme.
		}

		address, err := url.Parse(rawURL)
		if err != nil || address.Host == "" {
			continue
		}
		if rejected := from.rejectIfPrivate(address); rejected != nil {
			return rejected
		}
	}

	return nil
}

// skillTags returns the first distinct tags of a card's skills.
func skillTags(c *card.Card) []string {
	var tags []string
	for _, skill := range c.Skills {
		for _, tag := range skill.Tags {
			if len(tags) < maxTags && !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}

	return tags
}
