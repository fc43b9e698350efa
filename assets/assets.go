// Package assets holds the files that are built into the program.
package assets

import _ "embed"

// Icon is the application's icon, as SVG.
//
//go:embed icon.svg
var Icon []byte
