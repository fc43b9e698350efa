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
	// NestedCatalogTimeout is the timeout for one nested catalog.
	NestedCatalogTimeout = 10 * time.Second
	// BrowseTimeout is the timeout for all of them.
	BrowseTimeout = time.Minute
)

// Catalogs limits the total size of a catalog and the catalogs nested in it.
var Catalogs = Size{What: "a catalog with those nested in it", Bytes: 32 << 20}
