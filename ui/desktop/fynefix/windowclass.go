//go:build linux && !ci && !headless

package fynefix

// #include <stdlib.h>
import "C"

// SetWindowClass sets the WM_CLASS by which an X11 desktop finds a window's launcher and icon. Call
// it once, before the window is created.
//
// Fyne sets no class, so GLFW uses the variable RESOURCE_NAME or else the title, and our title names
// the run on show. We set the variable in C, which keeps it out of Go's copy of the environment: a
// browser that we start would inherit that copy.
func SetWindowClass(class string) {
	C.setenv(C.CString("RESOURCE_NAME"), C.CString(class), 1)
}
