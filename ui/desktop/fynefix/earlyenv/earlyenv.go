// Package earlyenv sets the environment variables that Fyne reads while it initialises.
//
// Go initialises packages in the order of their import paths, each as soon as its own imports are
// done. This one sorts before Fyne's and imports only os, so it runs first. It must not import
// anything else, not even fynefix.
package earlyenv

import "os"

func init() {
	// By default Fyne keeps the texture of every text for a minute, so a busy timeline grows by 8 MB
	// a second. With ten seconds or less, it walks the whole window on every idle frame.
	if os.Getenv("FYNE_CACHE") == "" {
		_ = os.Setenv("FYNE_CACHE", "11s") // The name and the value are valid.
	}
}
