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

const maxConcurrentDownloads = 8

var (
	rejectedTooDeep = reject(TooDeep, fmt.Sprintf("Catalogs are followed to a depth of %d.", limit.CatalogDepth))
	rejectedLoop    = reject(Loop, "It leads back to a catalog that it is in.")
)

// download is a nested catalog that is given by its URL.
type download struct {
	document
	// requested differs from the document's source after a redirect.
	requested client.Ref
	rejected  *rejection
}

// downloadNested fetches the catalogs that some entries refer to, and returns them by the entries' indexes.
func (b *browser) downloadNested(ctx context.Context, entries []entry, at level) map[int]*download {
	downloads := map[int]*download{}
	semaphore := make(chan struct{}, maxConcurrentDownloads)
	var wg sync.WaitGroup

	for i, e := range entries {
		if e.kind != catalogKind || e.data != nil || e.Skipped != "" {
			continue
		}

		ref, rejected := b.reserveFetch(e.url, at)
		d := &download{requested: ref, rejected: rejected}
		downloads[i] = d
		if rejected != nil {
			continue
		}

		semaphore <- struct{}{}
		wg.Go(func() {
			defer func() { <-semaphore }()

			d.document, d.rejected = b.fetchNested(ctx, ref, at.public)
		})
	}

	wg.Wait()
	return downloads
}

// reserveFetch resolves a nested catalog's URL and counts it against the limits, or says why it is not fetched.
func (b *browser) reserveFetch(rawURL string, at level) (client.Ref, *rejection) {
	ref, _, rejected := at.resolve(rawURL)
	if rejected != nil {
		return ref, rejected
	}

	key := refKey(ref)
	switch {
	case slices.Contains(at.ancestors, key):
		return ref, rejectedLoop
	case b.seenCatalogs[key]:
		return ref, reject(Repeated, "This catalog is listed in another place too.")
	case len(at.path) == limit.CatalogDepth:
		return ref, rejectedTooDeep
	case b.fetchCount == limit.NestedCatalogs:
		return ref, reject(TooMany, fmt.Sprintf("The limit is %d nested catalogs.", limit.NestedCatalogs))
	}

	b.fetchCount++
	b.seenCatalogs[key] = true
	return ref, nil
}

func (b *browser) fetchNested(ctx context.Context, ref client.Ref, publicOnly bool) (document, *rejection) {
	if err := limit.Catalogs.Check(int(b.bytesRead.Load())); err != nil {
		return document{}, reject(TooMany, "What has been read is "+err.Error()+".")
	}
	if ctx.Err() != nil {
		note := "The limit is " + human.Age(limit.BrowseTimeout) + " for a catalog with those nested in it."
		return document{}, reject(TooMany, note)
	}

	ctx, cancel := context.WithTimeout(ctx, limit.NestedCatalogTimeout)
	defer cancel()

	fetched, err := b.get(ctx, ref, publicOnly)
	b.bytesRead.Add(int64(len(fetched.data)))
	if err != nil {
		return fetched, reject(Unreachable, err.Error()+".")
	}

	return fetched, nil
}

// walkNested lists a nested catalog, or says why it cannot. The download is nil for an inline catalog.
func (b *browser) walkNested(ctx context.Context, e entry, d *download, at level) *rejection {
	if d == nil {
		return b.walkInline(ctx, e, at)
	}
	if d.rejected != nil {
		return d.rejected
	}

	finalKey := refKey(d.ref())
	if slices.Contains(at.ancestors, finalKey) { // It redirected to an ancestor.
		return rejectedLoop
	}

	doc, err := d.parse()
	if err != nil {
		return reject(Invalid, err.Error()+".")
	}

	inner := at.child(e.Name)
	inner.source = d.source
	inner.ancestors = append(slices.Clip(at.ancestors), refKey(d.requested), finalKey)

	b.walk(ctx, doc, inner)
	return nil
}

func (b *browser) walkInline(ctx context.Context, e entry, at level) *rejection {
	if len(at.path) == limit.CatalogDepth {
		return rejectedTooDeep
	}
	if err := checkCatalog(e.data); err != nil {
		return reject(Invalid, "Its data is not a catalog: "+err.Error()+".")
	}

	b.walk(ctx, e.data, at.child(e.Name))
	return nil
}

// child returns the level of a catalog that is nested in this one.
func (l level) child(name string) level {
	l.path = append(slices.Clip(l.path), name)
	return l
}
