//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var tripTurns = []string{"Lisbon for two from Sao Paulo, 10 to 13 March", "Add a car", "Make it cheaper"}

// openTripTeam starts the demo, and leaves the cursor in the trip team's box.
func (s *screen) openTripTeam() {
	s.pickInPalette("start the demo")
	s.pickInPalette("trip planning")
}

// asksTrip types the next turn at the pace of a person, and waits for it to end in a state.
func (s *screen) asksTrip(text, state string) {
	s.Helper()
	s.xdotool("type", "--delay", "50", "--", text+"\r")

	s.waitUntilStill() // Until the window has taken the text, its title is the last turn's.
	s.waitForTitle("Trip planning · " + state)
}

// hasSidebar compares the sidebar's place with the page's, which has another colour.
func (s *screen) hasSidebar() bool { return s.at(2, 800) != s.at(1390, 800) }

func TestATripIsPresentedAndRecoversFromAStoppedSpecialist(t *testing.T) {
	s := newScreen(t)
	s.start("light")
	s.openTripTeam()
	size := s.xdotool("getwindowgeometry", s.window)

	s.press("F5")
	waitFor(t, "the sidebar to go", 50*time.Millisecond, func() bool { return !s.hasSidebar() })
	s.asksTrip(tripTurns[0], "completed")
	s.pickInPalette("stop hotels")
	s.asksTrip("Make it cheaper", "partial")

	// Quitting while presenting leaves neither the layout nor the agent as they were then.
	s.stop(syscall.SIGTERM)
	s.start("light")
	s.waitForTitle("Trip planning · partial")
	if now := s.xdotool("getwindowgeometry", s.window); !s.hasSidebar() || geometryOf(now) != geometryOf(size) {
		t.Errorf("the window was %s, and is %s", size, now)
	}
	s.asksTrip("A cheaper hotel", "completed")
}

// geometryOf leaves out the window's id.
func geometryOf(description string) string {
	_, geometry, _ := strings.Cut(description, "Geometry")
	return geometry
}

// TestScreenshotsOfTheTrip makes the manual's pictures of a team, and the README's animation.
func TestScreenshotsOfTheTrip(t *testing.T) {
	folder := os.Getenv("A2ADESK_SCREENSHOTS")
	if folder == "" {
		t.Skip("A2ADESK_SCREENSHOTS is not set")
	}

	s := newScreen(t)
	s.start("dark")
	s.openTripTeam()
	for _, text := range tripTurns {
		s.asksTrip(text, "completed")
	}
	s.xdotool("mousemove", "400", "400", "click", "--repeat", "8", "4") // This scrolls up to the first turn.
	s.save(filepath.Join(folder, "team.png"))

	s.press("ctrl+d", "BackSpace", "F5")
	s.saveFilm(filepath.Join(folder, "demo.gif"), func() {
		for _, text := range tripTurns {
			s.asksTrip(text, "completed")
			time.Sleep(time.Second) // The viewer needs a moment to read.
		}
	})

	s.pickInPalette("stop hotels")
	s.asksTrip("Make it for three people", "partial")
	s.xdotool("mousemove", "1090", "325", "click", "1") // This is the node of Hotels.
	s.save(filepath.Join(folder, "present.png"))
}
