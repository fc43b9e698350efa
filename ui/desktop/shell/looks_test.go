package shell_test

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"

	"a2adesk/core/testkit/agenttest"
	"a2adesk/storage"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

func TestTheWindowComesBackAsItWasLeft(t *testing.T) {
	first := agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	second := agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	d := open(t, first.URL)
	d.restart(second.URL)
	d.Types("hello")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	d.Window.Resize(fyne.NewSize(1100, 660))
	d.Clicks("View")
	d.Clicks("Light theme")
	d.Presses(fyne.KeyEqual)
	kit.SplitPositions["sidebar"] = 300

	d.restart("")
	d.titled("Stand-in · completed")
	size := d.Window.Canvas().Size()
	variant := theme.Variant(fyne.CurrentApp().Settings())
	if int(size.Width+0.5) != 1000 || os.Getenv("FYNE_SCALE") != "1.1" || variant != stock.VariantLight || kit.SplitPositions["sidebar"] != 300 {
		t.Errorf("it is %v at a scale of %s, in variant %d, with %v", size, os.Getenv("FYNE_SCALE"), variant, kit.SplitPositions)
	}
	if first.Calls() != "" || second.Calls() != "SendStreamingMessage" {
		t.Errorf("the agents got %q and %q", first.Calls(), second.Calls())
	}
}

func TestARepairIsAnnouncedAndKeepsTheAgents(t *testing.T) {
	d := open(t, agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce).URL)
	d.Sees("Reachable")
	d.quit()
	path := filepath.Join(d.home, storage.FileName)
	whole, _ := os.ReadFile(path)
	clear(whole[:2*os.Getpagesize()])
	if err := os.WriteFile(path, whole, 0o600); err != nil {
		t.Fatal(err)
	}

	d.restart("")
	d.Sees("has been repaired", "1 agent", "Stand-in")
	d.Clicks("Dismiss")
	d.DoesNotSee("has been repaired")
}
