package shell_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/storage"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/shell"
	"a2adesk/ui/desktop/uitest"
)

// BenchmarkOpenWorkspace times a window from its start until the files in sight have been read. It also
// reports the time until the tree is on screen, from when the window can be used.
func BenchmarkOpenWorkspace(b *testing.B) {
	for _, shape := range []struct{ folders, files, cases int }{
		{folders: 0, files: 10, cases: 1},
		{folders: 0, files: 2000, cases: 1},
		{folders: 0, files: 200, cases: 10},
		{folders: 0, files: 20, cases: 100},
		{folders: 20, files: 200, cases: 10},
	} {
		name := fmt.Sprintf("requests=%d/files=%d/folders=%d", shape.files*shape.cases, shape.files, shape.folders)

		b.Run(name, func(b *testing.B) {
			folder := b.TempDir()
			writeFileIn(b, folder, "a2adesk.yaml", "agents: {inn: \"http://127.0.0.1:9\"}\n")

			for i := range shape.files {
				file := fmt.Sprintf("group-%04d.yaml", i)
				if shape.folders > 0 {
					file = fmt.Sprintf("group-%04d/%s", i%shape.folders, file)
				}
				writeFileIn(b, folder, "requests/"+file, suiteOf(i, shape.cases))
			}

			home := b.TempDir()

			var toTree time.Duration
			for b.Loop() {
				toTree += openAndClose(b, home, folder)
			}
			b.ReportMetric(float64(toTree.Milliseconds())/float64(b.N), "ms-to-tree")
		})
	}
}

func suiteOf(file, cases int) string {
	var text strings.Builder
	text.WriteString("agent: \"@inn\"\ncases:\n")

	for i := range cases {
		const format = "  - name: Stay %d of %d\n    skill: search\n" +
			"    data: {city: Oslo, nights: 2}\n    expect: {text: Oslo}\n"
		fmt.Fprintf(&text, format, i, file)
	}

	return text.String()
}

func openAndClose(b *testing.B, home, folder string) (toTree time.Duration) {
	b.StopTimer()
	user := uitest.New(b)
	open := func() (*workbench.Workbench, error) {
		store, err := storage.Open(home)
		if err != nil {
			return nil, err
		}
		return workbench.Open(store, client.New("test"))
	}
	b.StartTimer()

	start := time.Now()
	window, err := shell.New(user.Window, open, shell.StartOptions{Workspace: folder})
	if err != nil {
		b.Fatal(err)
	}

	var timer loop.Timer
	var look func()
	look = func() {
		toTree = time.Since(start)
		if !strings.Contains(user.ScreenText(), "group-0000") {
			timer.Start(time.Millisecond, look)
		}
	}

	look()
	user.WaitFor("the tree", func() bool { return !timer.IsPending() })

	b.StopTimer()
	if err := window.Close(); err != nil {
		b.Fatal(err)
	}
	b.StartTimer()

	return toTree
}
