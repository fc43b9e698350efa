package fynefix

import (
	"fmt"
	"strings"
)

// RecoverNoDisplay calls onNoDisplay if Fyne is panicking because the display does not answer. It
// must be deferred directly, not called from another deferred function.
//
// When DISPLAY names a display that is not there, Fyne carries on until GLFW panics. We recognise
// that panic by its text, and let any other continue.
func RecoverNoDisplay(onNoDisplay func()) {
	cause := recover()
	if cause == nil {
		return
	}

	if !strings.Contains(fmt.Sprint(cause), "GLFW library is not initialized") {
		panic(cause)
	}

	onNoDisplay()
}
