package history

import (
	"a2adesk/core/base/event"
	"a2adesk/core/workbench"
)

// viewChanged is published when a search, a filter or compacting changes what the history shows.
type viewChanged struct{ event.Base }

// requestRefresh schedules a refresh of the window. Any goroutine may call it.
func requestRefresh(bench *workbench.Workbench) { bench.Client.Events.Publish(viewChanged{}) }
