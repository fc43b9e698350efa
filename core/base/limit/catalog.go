package limit

import "time"

// The limits of reading one catalog with all that are nested in it.
const (
	// CatalogDepth is the levels of nesting that the format recommends.
	CatalogDepth   = 4
	NestedCatalogs = 100
	CatalogEntries = 10_000
	NestedCatalog  = 10 * time.Second
	Browsing       = time.Minute
)

// Catalogs bounds the bytes of them all.
var Catalogs = Size{"a catalog with those nested in it", 32 << 20}
