//go:build cgo && !ci && !headless

package fynefix

/*
#include <malloc.h>

static void trim(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
*/
import "C"

// trimCHeap returns the free pages of the C heap, where software OpenGL keeps its textures. glibc would keep them.
func trimCHeap() { C.trim() }
