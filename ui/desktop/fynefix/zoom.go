package fynefix

import (
	"cmp"
	"fmt"
	"os"
	"strconv"

	"fyne.io/fyne/v2"
)

const scaleVariable = "FYNE_SCALE"

// userScale is the scale that the user has set for all Fyne programs, or zero. It is read at
// start-up, before SetZoom overwrites the variable.
var userScale, _ = strconv.ParseFloat(os.Getenv(scaleVariable), 32)

// SetZoom sets the window's scale to a multiple of the user's own. It takes effect when the theme
// is next set.
//
// Fyne has no setter for its scale, but it reads FYNE_SCALE again whenever the theme is set. We
// write that variable.
func SetZoom(settings fyne.Settings, zoom float32) {
	baseScale := cmp.Or(float32(userScale), settings.Scale(), 1)
	_ = os.Setenv(scaleVariable, fmt.Sprint(zoom*baseScale)) // The name and the value are valid.
}
