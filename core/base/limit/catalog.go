package limit

import "time"

// The limits on reading one catalog together with the catalogs nested in it.
const (
	// CatalogDepth is the depth of nesting that the format recommends.
	CatalogDepth = 4
	// NestedCatalogs is the maximum number of nested catalogs.
	NestedCatalogs = 100
	// CatalogEntries is the maximum number of entries.
	CatalogEntries = 10_000
	// NestedCatalog is the timeout for one nested catalog.
	NestedCatalog = 10 * time.Second
	// Browsing is the timeout for all of them.
	Browsing = time.Minute
)

// Catalogs limits the total size of a catalog and the catalogs nested in it.
var Catalogs = Size{What: "a catalog with those nested in it", Bytes: 32 << 20}
