//go:build e2e

package e2e

import (
	encoding "encoding/binary"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var screenSize = image.Rect(0, 0, 1400, 860)

// screen is a virtual display whose pixels can be read, with the app on it.
type screen struct {
	testing.TB
	home
	display string
	pixels  []byte // Blue, green, red and one unused, for each pixel.
	app     *exec.Cmd
	window  string
}

func newScreen(t testing.TB) *screen {
	t.Helper()
	folder := t.TempDir()
	s := &screen{TB: t, home: home(t.TempDir())}
	displayNumber := serve(t, firstLine, "Xvfb",
		"-displayfd", "1", "-screen", "0", "1400x860x24", "-fbdir", folder,
		"-nolisten", "tcp", "-noreset", "-nocursor")[0]
	s.display = ":" + displayNumber

	file, err := os.Open(filepath.Join(folder, "Xvfb_screen0"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()

	info, _ := file.Stat()
	dump, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		t.Fatal(err)
	}

	// An XWD file is a header, a table of colours of twelve bytes each, and the pixels.
	headerSize := encoding.BigEndian.Uint32(dump)
	colorCount := encoding.BigEndian.Uint32(dump[76:])
	s.pixels = dump[headerSize+12*colorCount:]

	t.Cleanup(func() { s.stop(os.Kill) })
	return s
}

func (s *screen) xdotool(args ...string) string {
	command := exec.Command("xdotool", args...)
	command.Env = append(os.Environ(), "DISPLAY="+s.display, "LC_ALL=C.UTF-8")
	output, _ := command.Output() // It fails if it finds no window, and then the output is empty.
	return strings.TrimSpace(string(output))
}

func (s *screen) launch(program, theme string, args ...string) {
	s.Helper()
	s.app = s.command(program, args...)
	s.app.Env = append(s.app.Env, "DISPLAY="+s.display, "WAYLAND_DISPLAY=", "FYNE_THEME="+theme, "XDG_CONFIG_HOME="+string(s.home))
	if err := s.app.Start(); err != nil {
		s.Fatal(err)
	}
}

func (s *screen) start(theme string, args ...string) {
	s.Helper()
	s.launch(binary, theme, args...)
	waitFor(s, "the window", 20*time.Millisecond, func() bool {
		s.window = s.xdotool("search", "--onlyvisible", "--name", "A2A Desk")
		return s.window != ""
	})

	s.xdotool("windowmove", s.window, "0", "0", "windowfocus", "--sync", s.window) // There is no window manager to do it.
	waitFor(s, "the first frame", 20*time.Millisecond, func() bool { return s.at(2, 400) != [3]byte{} })
	s.waitUntilStill()
}

func (s *screen) stop(signal os.Signal) {
	if s.app != nil {
		_ = s.app.Process.Signal(signal)
		_ = s.app.Wait()
		s.app = nil
	}
}

func (s *screen) at(x, y int) [3]byte { return [3]byte(s.pixels[4*(y*screenSize.Dx()+x):]) }

// waitUntilStill waits until nothing more than a cursor changes.
func (s *screen) waitUntilStill() {
	s.Helper()
	before := make([]byte, len(s.pixels))
	waitFor(s, "the window to come to rest", 500*time.Millisecond, func() bool {
		changed := 0
		for i, value := range s.pixels {
			if value != before[i] {
				before[i] = value
				changed++
			}
		}
		return changed < 400
	})
}

func (s *screen) press(keys ...string) {
	s.xdotool(append([]string{"key"}, keys...)...)
	s.waitUntilStill()
}

// typeText sends a tab as Tab and a line feed as Enter.
func (s *screen) typeText(text string) {
	s.xdotool("type", "--", strings.ReplaceAll(text, "\n", "\r"))
	s.waitUntilStill()
}

// pickInPalette picks the first match in the palette.
func (s *screen) pickInPalette(words string) {
	s.press("ctrl+k")
	s.typeText(words + "\n")
}

// openOthersRun picks a run that another process has just recorded. The palette lists what the window knew when it
// opened, which may be a moment too soon, so this tries again.
func (s *screen) openOthersRun(words, title string) {
	s.Helper()
	waitFor(s, "the run "+title, 0, func() bool {
		s.pickInPalette(words)
		s.press("Escape")
		return s.title() == title+" — A2A Desk"
	})
}

func (s *screen) title() string { return s.xdotool("getwindowname", s.window) }

func (s *screen) waitForTitle(want string) {
	s.Helper()
	waitFor(s, "the title "+want, 50*time.Millisecond, func() bool {
		return s.title() == want+" — A2A Desk"
	})
	s.waitUntilStill()
}

func (s *screen) save(path string) {
	s.Helper()
	s.xdotool("mousemove", "115", "800") // Away from anything that it would highlight.
	s.waitUntilStill()
	picture := image.NewRGBA(screenSize)
	for i := 0; i < len(picture.Pix); i += 4 {
		copy(picture.Pix[i:], []byte{s.pixels[i+2], s.pixels[i+1], s.pixels[i], 0xff})
	}

	file, err := os.Create(path)
	if err != nil {
		s.Fatal(err)
	}
	defer file.Close()

	if err := png.Encode(file, picture); err != nil {
		s.Fatal(err)
	}
}
