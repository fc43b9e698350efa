//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func emptyWindow(b *testing.B) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "empty-window")
	timed(b, exec.Command("go", "build", "-o", path, "./testdata/empty-window"))
	return path
}

// firstFrame times a program from its start to its first pixels.
func (s *screen) firstFrame(program string) time.Duration {
	painted := func() bool { return s.at(700, 800)[0] > 0x80 }
	waitFor(s, "the last window to go", time.Millisecond, func() bool { return !painted() })
	defer s.stop(syscall.SIGKILL)

	start := time.Now()
	s.launch(program, "light")
	waitFor(s, "the first frame", time.Millisecond, painted)
	return time.Since(start)
}

func BenchmarkStart(b *testing.B) {
	agent := loadAgent(b)
	empty := emptyWindow(b)
	for name, fill := range map[string]func(home){
		"one run of a million events": func(h home) { h.record(b, agent, million) },
		"10000 runs of a hundred":     func(h home) { h.manyRuns(b, agent, 10_000) },
	} {
		b.Run(name, func(b *testing.B) {
			s := newScreen(b)
			fill(s.thousandAgents(b))
			compare(b, func() time.Duration { return s.firstFrame(binary) }, func() time.Duration { return s.firstFrame(empty) })
		})
	}
}

// proc returns a field of one of the app's files under /proc.
func (s *screen) proc(file string, field int) float64 {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.app.Process.Pid, file))
	value, err := strconv.ParseFloat(strings.Fields(string(data))[field], 64)
	if err != nil {
		s.Fatal(err)
	}
	return value
}

func (s *screen) megabytes() float64 { return s.proc("statm", 1) * float64(os.Getpagesize()) / 1e6 }

func BenchmarkIdle(b *testing.B) {
	busy := func(s *screen) float64 { // In percent, since a tick is a hundredth of a second.
		const seconds = 30
		time.Sleep(5 * time.Second)
		before := s.proc("stat", 13) + s.proc("stat", 14)
		time.Sleep(seconds * time.Second)
		return (s.proc("stat", 13) + s.proc("stat", 14) - before) / seconds
	}

	s := newScreen(b)
	s.launch(emptyWindow(b), "light")
	b.ReportMetric(busy(s), "yardstick-cpu-%")
	s.stop(syscall.SIGKILL)
	s.start("light")
	b.ReportMetric(busy(s), "with-cursor-cpu-%")
	s.pickInPalette("start the demo")
	b.ReportMetric(busy(s), "cpu-%")
	b.ReportMetric(0, "ns/op")
}

// hasSelectedRow reports whether the timeline beside the history has its rows.
func (s *screen) hasSelectedRow() bool {
	for y := 130; y < 400; y += 9 {
		if pixel := s.at(656, y); pixel[0] > 0xe0 && int(pixel[0]) > int(pixel[2])+16 {
			return true
		}
	}
	return false
}

// BenchmarkOpenARun times from the key that opens a stored run to its rows, in a window that has just started.
func BenchmarkOpenARun(b *testing.B) {
	agent := loadAgent(b)
	for _, kind := range []string{"flood", "chunks"} {
		b.Run(kind, func(b *testing.B) {
			open := func(load string) func() time.Duration {
				s := newScreen(b)
				s.record(b, agent, load)
				return func() time.Duration {
					defer s.stop(syscall.SIGKILL) // Before it remembers the run.

					s.start("light")
					s.press("ctrl+f")
					time.Sleep(time.Second)
					start := time.Now()
					s.xdotool("key", "--delay", "0", "Return")
					waitFor(b, "the rows", time.Millisecond, s.hasSelectedRow)
					return time.Since(start)
				}
			}

			compare(b, open(kind+" 1000000"), open(kind+" 100"))
		})
	}
}

// BenchmarkBigFrame times until the text is on screen, against the command line only fetching and storing it.
func BenchmarkBigFrame(b *testing.B) {
	const load = "big 20"
	agent := loadAgent(b)
	s := newScreen(b)

	compare(b, func() time.Duration {
		s.startOver("-a", agent)
		s.typeText(load)
		defer s.waitUntilStill()

		start := time.Now()
		s.xdotool("key", "--delay", "0", "ctrl+Return")
		waitFor(b, "the text, above its pill", time.Millisecond, s.completed)
		return time.Since(start)
	}, func() time.Duration { return trial{agent, "jsonrpc", load}.timeCommandLine(b) })
}

// BenchmarkUnderLoad types beside 5,000 events a second, and reads the memory in use as they go on.
func BenchmarkUnderLoad(b *testing.B) {
	for _, runs := range []int{1, 100} {
		b.Run(fmt.Sprint(runs, " live"), func(b *testing.B) {
			s := newScreen(b)
			s.start("light", "-a", loadAgent(b))
			idle := s.megabytes()
			for range runs {
				s.xdotool("key", "ctrl+d", "type", "--delay", "1", fmt.Sprint("rate ", 5000/runs, " 90\r"))
				time.Sleep(150 * time.Millisecond)
			}

			s.xdotool("key", "m") // It takes the place of the placeholder, which would count as ink.
			start := time.Now()
			time.Sleep(5 * time.Second)
			s.typingLag(b, messageBoxLine)

			for _, seconds := range []time.Duration{30, 60} {
				time.Sleep(time.Until(start.Add(seconds * time.Second)))
				b.ReportMetric(s.megabytes(), fmt.Sprintf("MB-at-%ds", seconds))
			}

			b.ReportMetric(idle, "idle-MB")
			s.stop(syscall.SIGTERM)
			if stored := s.lines(b, "", "history", "list")[0].Len(); stored != runs {
				b.Fatalf("%d runs were started", stored)
			}
		})
	}
}
