package assets

import "embed"

// Schemas holds the draft-07 schemas of cards and of their extension entries, as schemas/NAME.json.
// In them, x-section names the specification section that defines an object, and x-tls marks a URL that needs TLS.
//
//go:embed schemas/*.json
var Schemas embed.FS
