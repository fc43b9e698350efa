package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"a2adesk/core/run/request"
	"a2adesk/core/testkit/agenttest"
)

// scrolls turns the wheel over the transcript. A positive distance goes up.
func (d *desk) scrolls(distance float32) {
	const wheelSpeed = 2

	test.Scroll(d.Window.Canvas(), fyne.NewPos(300, 300), 0, distance/wheelSpeed)
	d.Settle()
}

// withTurns has a stored conversation whose messages are "n1", "n2" and so on.
func withTurns(t *testing.T, count int) *desk {
	t.Helper()

	d := open(t, agenttest.Start(t, agenttest.WithSkill(""), repeatAfterMe).URL)
	d.Sees("No messages yet")

	saved := d.bench.Agents.List()[0]
	found, _ := saved.Card()
	agent, err := d.bench.ResolveSaved(saved, found)
	if err != nil {
		t.Fatal(err)
	}

	for i := range count {
		r, err := d.bench.Send(t.Context(), agent, request.Text(fmt.Sprint("n", i+1)), nil)
		if err != nil {
			t.Fatal(err)
		}
		<-r.Done()
	}

	d.restart("")

	return d
}

func TestALongConversationIsReadAsItIsScrolledWithoutAJump(t *testing.T) {
	const step = 200

	d := withTurns(t, 60)
	d.opensRun(60)
	d.Sees("You said n60.", "60 turns", "Turn 60")
	d.DoesNotSee("Latest")
	d.Clicks("Close the timeline")

	// Each answer moves by just as much as the wheel was turned, whatever is read or dropped meanwhile.
	positions := func() map[string]float32 {
		found := map[string]float32{}
		for line := range strings.Lines(d.ScreenText()) {
			if text := strings.TrimSpace(line); strings.HasPrefix(text, "You said n") {
				found[text] = d.PositionOf(text).Y
			}
		}
		return found
	}
	scrollUntil := func(distance float32, last string) {
		for range 200 {
			before := positions()
			d.scrolls(distance)

			after := positions()
			if _, arrived := after[last]; arrived {
				return
			}

			for text, y := range after {
				if was, wasShown := before[text]; wasShown && y-was != distance {
					t.Fatalf("%q moved by %v", text, y-was)
				}
			}
		}
		t.Fatalf("%q never came", last)
	}

	scrollUntil(step, "You said n1.")
	scrollUntil(-step, "You said n60.")
	scrollUntil(step, "You said n5.")

	d.Clicks("Latest")
	d.Sees("You said n60.", "You said n59.")
	d.DoesNotSee("Latest")
}

func TestAnEarlyTurnOpensInItsPlaceAndTheConversationGoesOnAtItsEnd(t *testing.T) {
	d := withTurns(t, 40)
	d.opensRun(7)
	d.Sees("You said n7.", "Turn 7", "Latest")
	d.DoesNotSee("You said n40.")

	d.Clicks("Message Stand-in")
	d.says("more", "You said more.")
	d.Sees("You said n40.", "Turn 41")
}

func TestTheViewFollowsAStreamOnlyFromTheBottom(t *testing.T) {
	paragraphs := make(chan string)
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Stream(agenttest.Task("WORKING"), agenttest.Status("WORKING", agenttest.TextParts("Looking it up")))
		for isLater := false; ; isLater = true {
			select {
			case text := <-paragraphs:
				reply.Stream(agenttest.Artifact("a", agenttest.TextParts(text), isLater))
			case <-reply.Disconnected:
				return
			}
		}
	})

	d := open(t, agent.URL)
	d.Types("go\n")
	d.Clicks("Close the timeline")
	d.Sees("Looking it up")

	filler := strings.Repeat("Filler.\n\n", 80)
	paragraphs <- filler + "First mark.\n\n"
	d.Sees("First mark.")
	d.DoesNotSee("Looking it up")

	d.scrolls(20)
	before := d.PositionOf("First mark.")
	paragraphs <- filler + "Second mark.\n\n"
	d.WaitFor("the second chunk", func() bool {
		summary, _ := d.bench.Runs.Get(1)
		return summary.Events == 4
	})
	d.Presses(fyne.Key2) // It refreshes the page.

	if after := d.PositionOf("First mark."); after != before {
		t.Errorf("the text moved from %v to %v", before, after)
	}
	d.DoesNotSee("Second mark.")

	d.Clicks("Latest")
	d.Sees("Second mark.")
	paragraphs <- filler + "Third mark."
	d.Sees("Third mark.")
}

func TestTheTimelineGivesWayInANarrowPane(t *testing.T) {
	d := open(t, agenttest.Start(t, agenttest.WithSkill(staySchema), repeatAfterMe).URL)
	d.Window.Resize(fyne.NewSize(1024, 640))
	d.Clicks("Text")
	d.says("one", "You said one.")
	d.Sees("Timeline")

	d.Window.Resize(fyne.NewSize(900, 640))
	d.DoesNotSee("Timeline")
	d.Clicks("Inspect")
	d.Sees("Timeline", "Skill · one", "Message Stand-in")
	d.DoesNotSee("Send again")

	d.Clicks("Message Stand-in")
	d.says("two", "You said two.")
	d.DoesNotSee("Timeline")

	d.Clicks("Form")
	d.Sees("City", "You said two.")
}
