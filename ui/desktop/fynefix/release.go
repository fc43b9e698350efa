package fynefix

import (
	"context"
	"runtime/debug"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/loop"
)

const (
	// burstFrames is how many frames may have left enough behind to be worth releasing.
	burstFrames = 16
	// releaseDelay is the lifetime of a texture, which package earlyenv sets, and the time for a few more frames.
	releaseDelay = 14 * time.Second
)

// MemoryReleaser gives memory back to the system once a burst of painting, such as a stream, is over.
//
// Fyne frees the textures of texts that have gone only when it next paints, which an idle window never does. We
// have it paint once more. Its zero value is ready to use, on the UI thread.
type MemoryReleaser struct {
	frames int
	timer  loop.Timer
}

// NoteFrame must be called for each change to a canvas, with an object on it that is cheap to refresh.
func (r *MemoryReleaser) NoteFrame(canvas fyne.Canvas, object fyne.CanvasObject) {
	r.frames++
	if r.frames%burstFrames != 0 {
		return
	}

	r.timer.Start(releaseDelay, func() {
		canvas.Refresh(object)
		r.timer.Start(time.Second, func() { loop.Go(freeMemory) })
	})
}

func freeMemory(context.Context) func() {
	debug.FreeOSMemory()
	trimCHeap()
	return nil
}
