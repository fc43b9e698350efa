// Command empty-window is the smallest Fyne program. It is the baseline for start-up time and idle cost.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
)

func main() {
	window := app.New().NewWindow("Empty, like A2A Desk")
	window.Resize(fyne.NewSize(1400, 860))
	window.ShowAndRun()
}
