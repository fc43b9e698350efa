// Package earlyenv sets what Fyne reads from the environment while it initialises. Go initialises
// packages in the order of their import paths once their own imports are done, and this one
// imports only os, so it runs before any of Fyne's.
package earlyenv

import "os"

func init() {
	// By default Fyne keeps the texture of every text for a minute, so a busy timeline grows by 8 MB a second.
	// With ten seconds or less, it walks the whole window on every idle frame.
	if os.Getenv("FYNE_CACHE") == "" {
		_ = os.Setenv("FYNE_CACHE", "11s") // The name and the value are valid.
	}
}
