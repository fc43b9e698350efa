//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestTheMainJob(t *testing.T) {
	s := newScreen(t)
	s.start("light")
	s.typeText(demoAgents(t)["Hotels"] + "\n")
	s.pickInPalette("hold a room")
	s.typeText("Seattle\t12 Jan 2027\t2027-01-15")
	s.press("ctrl+Return")
	s.waitForTitle("Hotels · input-required")
	s.typeText("Pine")
	s.press("ctrl+Return")
	s.waitForTitle("Hotels · completed")

	s.stop(syscall.SIGTERM)
	s.start("dark")
	s.pickInPalette("seattle")
	s.waitForTitle("Hotels · completed")
	s.stop(syscall.SIGTERM)

	if runs := s.lines(t, "", "history", "list")[0]; runs.Len() != 1 || runs.At("/0/state").Str() != "completed" {
		t.Fatalf("the history is %s", runs)
	}

	recorded := fmt.Sprint(s.lines(t, "", "history", "show", "1"))
	for _, want := range []string{`{"city":"Seattle","checkIn":"2027-01-12","checkOut":"2027-01-15"}`, `{"hotel":"Pine Street Inn"}`, `"nights":3`} {
		if !strings.Contains(recorded, want) {
			t.Errorf("the run lacks %s:\n%s", want, recorded)
		}
	}
}

func TestATripIsOneClickAwayAndOnboardingOutlivesAKill(t *testing.T) {
	s := newScreen(t)
	s.start("light")
	s.xdotool("mousemove", "610", "394", "click", "1")
	s.waitForTitle("Trip planning · completed")

	s.pickInPalette("onboarding")
	s.xdotool("key", "ctrl+Return")
	waitFor(t, "it to start", 50*time.Millisecond, func() bool {
		return strings.HasPrefix(s.title(), "Onboarding · working")
	})
	time.Sleep(2 * time.Second) // Into its first stages.
	s.stop(os.Kill)
	s.start("light")
	s.pickInPalette("onboarding")
	s.waitForTitle("Onboarding · completed")
	s.stop(syscall.SIGTERM)

	sent := map[string]int{}
	for _, run := range s.lines(t, "", "history", "list")[0].Items() {
		sent[run.Get("agent").Str()]++
	}

	want := map[string]int{"Weather": 1, "Flights": 1, "Hotels": 1, "Itinerary": 1, "IT": 1, "HR": 2, "Facilities": 1}
	if !maps.Equal(sent, want) {
		t.Errorf("the runs are %v, want %v, of which HR's second is the follow-up", sent, want)
	}
}

func TestCancelAndKillWithTheOfficialAgents(t *testing.T) {
	for version, name := range map[string]string{"v1": "JS interop agent 1.0", "v03": "JS interop agent 0.3"} {
		t.Run(version, func(t *testing.T) {
			s := newScreen(t)
			s.start("light", "-a", interopAgent(t, version))
			s.typeText("slow")
			s.xdotool("key", "ctrl+Return")
			s.waitForTitle(name + " · working")
			s.xdotool("key", "ctrl+period")
			s.waitForTitle(name + " · canceled")
			s.typeText("slow\n")
			s.waitForTitle(name + " · working")

			s.stop(os.Kill)
			s.start("light")
			s.pickInPalette("slow working")
			s.waitForTitle(name + " · working") // It has been picked up again.
			s.xdotool("key", "ctrl+period")
			s.waitForTitle(name + " · canceled")
		})
	}
}

func TestWithNoDisplayItPointsToTheSubcommands(t *testing.T) {
	cases := []struct {
		program string
		display string
	}{
		{binary, ""},
		{binary, ":4999"},
		{headless, ""},
	}

	for _, c := range cases {
		command := home(t.TempDir()).command(c.program)
		command.Env = append(command.Env, "DISPLAY="+c.display, "WAYLAND_DISPLAY=")
		output, err := command.CombinedOutput()
		printed := string(output)
		if err == nil || !strings.Contains(printed, "a2adesk --help") || strings.Contains(printed, "goroutine") {
			t.Errorf("%s: %v: %s", c, err, output)
		}
	}
}

func TestFynesCacheIsSetBeforeFyneReadsIt(t *testing.T) {
	command := home(t.TempDir()).command(binary, "--version")
	command.Env = append(command.Env, "GODEBUG=inittrace=1")
	output, _ := command.CombinedOutput()

	ourInit := strings.Index(string(output), "a2adesk/ui/desktop/fynefix/earlyenv")
	fyneInit := strings.Index(string(output), "fyne/v2/internal/cache")
	if ourInit < 0 || ourInit > fyneInit {
		t.Errorf("packages start in this order:\n%s", output)
	}
}

// TestScreenshots makes the pictures of the manual.
func TestScreenshots(t *testing.T) {
	folder := os.Getenv("A2ADESK_SCREENSHOTS")
	if folder == "" {
		t.Skip("A2ADESK_SCREENSHOTS is not set")
	}

	s := newScreen(t)
	s.start("light")
	s.pickInPalette("start the demo")

	for _, agent := range []string{"Weather", "Flights"} {
		s.pickInPalette(agent)
		s.press("ctrl+2", "ctrl+e")
		s.press("ctrl+Return")
		s.waitForTitle(agent + " · completed")
	}

	s.pickInPalette("hotels")
	s.save(filepath.Join(folder, "card.png"))
	s.stop(syscall.SIGTERM)

	s.start("dark")
	s.pickInPalette("hotels")
	s.press("ctrl+2")
	s.typeText("Seattle\t2027-01-12\t2027-01-15\t\t\t \t \t\t\t ")
	s.press("ctrl+Return")
	s.waitForTitle("Hotels · completed")
	s.save(filepath.Join(folder, "compose.png"))
	s.press("ctrl+6")
	s.save(filepath.Join(folder, "traffic.png"))

	s.pickInPalette("put a load")
	s.press("ctrl+Return")
	s.save(filepath.Join(folder, "load.png"))

	s.pickInPalette("concierge")
	s.press("ctrl+2")
	s.typeText("What did I spend in Oslo?\nCancel the hotel, please\n")
	s.waitForTitle("Concierge · input-required")
	s.save(filepath.Join(folder, "conversation.png"))

	s.pickInPalette("faulty")
	s.press("ctrl+4")
	s.save(filepath.Join(folder, "checks.png"))
	s.pickInPalette("check all agents")
	s.save(filepath.Join(folder, "all-checks.png"))
	s.pickInPalette("billing")
	s.press("ctrl+l")
	s.save(filepath.Join(folder, "sign-in.png"))
	s.press("Escape")

	s.pickInPalette("plan a trip with")
	s.waitForTitle("Trip planning · completed")
	s.press("ctrl+j", "ctrl+f")
	s.typeText("seattle\n")
	s.save(filepath.Join(folder, "history.png"))

	s.pickInPalette("concierge")
	for _, test := range [][2]string{{"Adds up the spending", "What did I spend in Oslo?"}, {"Says hello", "Hello"}} {
		s.press("ctrl+d")
		s.typeText(test[1] + "\n")
		s.waitForTitle("Concierge · completed")
		s.pickInPalette("conversation as a test")
		s.waitUntilStill()
		s.typeText(test[0] + "\n")
		s.waitUntilStill()
		s.press("ctrl+Return")
		time.Sleep(7 * time.Second) // The page is still while its cases run.
		s.save(filepath.Join(folder, "requests.png"))
		s.press("ctrl+w")
	}
}

// TestScreenshotsOfATap has a window of its own, in which the demo's tap is all that there is.
func TestScreenshotsOfATap(t *testing.T) {
	folder := os.Getenv("A2ADESK_SCREENSHOTS")
	if folder == "" {
		t.Skip("A2ADESK_SCREENSHOTS is not set")
	}

	s := newScreen(t)
	s.start("dark")
	s.pickInPalette("tap the demo")
	s.waitForTitle("Trip planning · completed")

	s.pickInPalette("add a fault")
	s.typeText("Hotels\t\t\t\t\t\t\t\t\t1\n")
	s.press("ctrl+Return")
	s.press("Return")
	s.waitForTitle("Trip planning · completed")

	s.pickInPalette("planning's calls tap")
	s.press("Down")
	s.save(filepath.Join(folder, "tap.png"))
}
