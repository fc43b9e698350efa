//go:build !linux || ci || headless

package fynefix

// SetWindowClass does nothing: only the Linux window needs a WM_CLASS.
func SetWindowClass(string) {}
