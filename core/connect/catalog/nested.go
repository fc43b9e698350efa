package catalog

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
)

// downloaders is how many nested catalogs are fetched at once.
const downloaders = 8

// download is a nested catalog that is given by its URL.
type download struct {
	page
	asked client.Ref
	why   *skip
}

var (
	tooDeep = &skip{TooDeep, fmt.Sprintf("Catalogs are followed to a depth of %d.", limit.CatalogDepth)}
	loop    = &skip{Loop, "It leads back to a catalog that it is in."}
)

// downloadNested fetches the catalogs that some entries name, and returns them by the entries' indexes.
func (b *browser) downloadNested(ctx context.Context, entries []entry, at level) map[int]*download {
	downloads := map[int]*download{}
	turns := make(chan struct{}, downloaders)
	var all sync.WaitGroup

	for i, e := range entries {
		if e.kind != catalogKind || e.data != nil || e.Skipped != "" {
			continue
		}

		d := new(download)
		downloads[i] = d
		if !b.claim(d, e.url, at) {
			continue
		}

		turns <- struct{}{}
		all.Go(func() {
			defer func() { <-turns }()
			d.page, d.why = b.fetchNested(ctx, d.asked, at.public)
		})
	}

	all.Wait()
	return downloads
}

// claim reports whether a catalog is to be fetched, and otherwise notes why not.
func (b *browser) claim(d *download, spelt string, at level) bool {
	d.asked, _, d.why = at.resolve(spelt)
	switch place := placeOf(d.asked); {
	case d.why != nil:
	case slices.Contains(at.around, place):
		d.why = loop
	case b.catalogs[place]:
		d.why = &skip{Repeated, "This catalog is listed in another place too."}
	case len(at.path) == limit.CatalogDepth:
		d.why = tooDeep
	case b.fetches == limit.NestedCatalogs:
		d.why = &skip{TooMany, fmt.Sprintf("The limit is %d nested catalogs.", limit.NestedCatalogs)}
	default:
		b.fetches++
		b.catalogs[place] = true
	}

	return d.why == nil
}

func (b *browser) fetchNested(ctx context.Context, ref client.Ref, publicOnly bool) (page, *skip) {
	if err := limit.Catalogs.Check(int(b.bytes.Load())); err != nil {
		return page{}, &skip{TooMany, "What has been read is " + err.Error() + "."}
	}
	if ctx.Err() != nil {
		return page{}, &skip{TooMany, "The limit is " + human.Age(limit.Browsing) + " for a catalog with those nested in it."}
	}

	ctx, cancel := context.WithTimeout(ctx, limit.NestedCatalog)
	defer cancel()

	p, err := b.get(ctx, ref, publicOnly)
	b.bytes.Add(int64(len(p.data)))
	if err != nil {
		return p, &skip{Unreachable, err.Error() + "."}
	}

	return p, nil
}

// enter lists a nested catalog, or says why it cannot. One with no download is inline.
func (b *browser) enter(ctx context.Context, e entry, d *download, at level) *skip {
	inner := level{at.provenance, append(slices.Clip(at.path), e.Name), at.around}
	doc := e.data
	switch {
	case d != nil && d.why != nil:
		return d.why
	case d != nil && slices.Contains(at.around, placeOf(d.ref())): // By a redirect.
		return loop
	case d != nil:
		var err error
		doc, err = d.parse()
		if err != nil {
			return &skip{Invalid, err.Error() + "."}
		}

		inner.provenance = d.provenance
		inner.around = append(slices.Clip(at.around), placeOf(d.asked), placeOf(d.ref()))
	case len(at.path) == limit.CatalogDepth:
		return tooDeep
	default:
		if err := check(doc); err != nil {
			return &skip{Invalid, "Its data is not a catalog: " + err.Error() + "."}
		}
	}

	b.walk(ctx, doc, inner)
	return nil
}
