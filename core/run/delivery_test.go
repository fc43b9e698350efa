package run_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/clocktest"
)

// story is an answer in pieces, with all that goes wrong while it is delivered.
type story struct {
	Delivery run.Delivery
	Pieces   []string
	// Form is "chunks", "remarks with ids" or "bare remarks".
	Form string
	// Store is what GetTask gives: the "whole" task, one with "no artifacts" once it ends, or an "error".
	Store string
	// Stretches are the streams in turn. A further one brings the rest.
	Stretches []stretch
	// Calls lists the pieces that are pushed.
	Calls          []int
	HasDeliveryIDs bool
}

// stretch is one stream, which is cut.
type stretch struct {
	// Way is how a subscription starts: with the "task", a "replay", "both" or "neither".
	Way          string
	Missed, Sent int
}

var anyPiece = rapid.SampledFrom([]string{"ha", "ha", "h", "a", " not"})

var anyStory = rapid.Custom(func(t *rapid.T) story {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	s := story{
		Delivery:       rapid.SampledFrom([]run.Delivery{run.Stream, run.Push, run.Poll}).Draw(t, "delivery"),
		Pieces:         rapid.SliceOfN(anyPiece, 1, 10).Draw(t, "pieces"),
		Form:           pick("chunks", "chunks", "remarks with ids", "bare remarks"),
		Store:          pick("whole", "no artifacts", "error"),
		HasDeliveryIDs: rapid.Bool().Draw(t, "ids"),
	}
	if s.Delivery == run.Poll { // A poll sees only the latest remark, and needs GetTask.
		s.Form = "chunks"
		s.Store = pick("whole", "no artifacts")
	}

	for range rapid.IntRange(0, 2).Draw(t, "cuts") {
		s.Stretches = append(s.Stretches, stretch{
			Way:    pick("task", "replay", "both", "neither"),
			Missed: rapid.IntRange(0, 2).Draw(t, "missed"),
			Sent:   rapid.IntRange(1, 4).Draw(t, "sent"),
		})
	}

	// A lost call leaves no sign if it held a remark, or if no chunk that appends arrives.
	for i := range s.Pieces {
		mayBeLost := s.Form == "chunks" && len(s.Pieces) > 2 && i < len(s.Pieces)-1
		if !mayBeLost || rapid.IntRange(0, 9).Draw(t, "lost") < 9 {
			s.Calls = append(s.Calls, i)
		}
		if len(s.Calls) > 0 && rapid.IntRange(0, 3).Draw(t, "retried") == 3 {
			s.Calls = append(s.Calls, rapid.SampledFrom(s.Calls).Draw(t, "call"))
		}
	}

	return s
})

// teller is the agent of a story.
type teller struct {
	story
	t *testing.T

	mu       sync.Mutex
	produced int
	streams  int
	finished bool
}

func (a *teller) event(i int) string {
	switch a.Form {
	case "chunks":
		return agenttest.Chunks(a.Pieces...)[i]
	case "remarks with ids":
		return agenttest.Remark(a.Pieces[i], strconv.Itoa(i), "")
	default:
		return agenttest.Remark(a.Pieces[i], "", "")
	}
}

func (a *teller) task() string {
	text := strings.Join(a.Pieces[:a.produced], "")

	switch {
	case a.finished && a.Form == "chunks" && a.Store == "whole":
		return agenttest.TaskWithArtifact("COMPLETED", text)
	case a.finished:
		return agenttest.Task("COMPLETED")
	case a.produced == 0:
		return agenttest.Task("WORKING")
	case a.Form == "chunks":
		return agenttest.TaskWithArtifact("WORKING", text)
	default:
		return agenttest.AsTask(a.event(a.produced - 1))
	}
}

func (a *teller) produce(count int) { a.produced = min(a.produced+count, len(a.Pieces)) }

func (a *teller) answer(request agenttest.Request, reply agenttest.Reply) {
	a.mu.Lock()
	defer a.mu.Unlock()

	switch method := request.Method(); {
	case method == "SendMessage" && a.Delivery == run.Push:
		a.push(request)
		reply.Result(agenttest.Task("WORKING"))
	case method == "SendMessage":
		a.produce(1)
		reply.Result(a.task())
	case method != "GetTask":
		a.stream(reply)
	case a.Store == "error" && a.finished:
		reply.Respond(http.StatusNotFound, "")
	case a.Delivery == run.Poll:
		a.produce(3)
		a.finished = a.produced == len(a.Pieces)
		reply.Result(a.task())
	default:
		reply.Result(a.task())
	}
}

func (a *teller) push(request agenttest.Request) {
	for _, i := range a.Calls {
		id := ""
		if a.HasDeliveryIDs {
			id = strconv.Itoa(i)
		}
		request.Push(a.t, id, a.event(i))
	}

	a.produce(len(a.Pieces))
	a.finished = true
	request.Push(a.t, "", agenttest.Status("COMPLETED", ""))
}

func (a *teller) stream(reply agenttest.Reply) {
	// A subscription starts in the way that was drawn with the cut before it.
	opening := stretch{Way: "task"}
	if a.streams > 0 {
		opening = a.Stretches[a.streams-1]
	}

	a.produce(opening.Missed)
	if opening.Way == "task" || opening.Way == "both" {
		reply.Stream(a.task())
	}

	from := a.produced
	if opening.Way == "replay" || opening.Way == "both" {
		from = 0
	}

	a.finished = a.streams == len(a.Stretches)
	if a.finished {
		a.produce(len(a.Pieces))
	} else {
		a.produce(a.Stretches[a.streams].Sent)
	}
	a.streams++

	reply.Header().Set("Content-Type", "text/event-stream")
	for i := from; i < a.produced; i++ {
		reply.Stream(a.event(i))
	}
	if a.finished {
		reply.Stream(agenttest.Status("COMPLETED", ""))
	}
}

// mustBeExact reports whether the agent gives enough for the right answer to be known.
func (s story) mustBeExact() bool {
	switch {
	case s.Delivery == run.Stream && len(s.Stretches) == 0:
		return true
	case s.Form == "chunks":
		return s.Store == "whole"
	default:
		return s.Delivery == run.Push && s.Form == "remarks with ids"
	}
}

func TestTheAnswerIsWhatTheAgentProducedOrIsCalledUnconfirmed(test *testing.T) {
	d := newDesk(test)
	clock := clocktest.New()
	d.client.Clock = clock

	rapid.Check(test, func(t *rapid.T) {
		s := anyStory.Draw(t, "story")
		a := &teller{story: s, t: test}
		agent := agenttest.Start(test, "", a.answer) // Its own, since an abandoned poll may still arrive.
		defer agent.Stop()

		var remarks []string
		r := d.Start(setupFor(agent, s.Delivery), say("go"), func(news []timeline.News) {
			for _, event := range timeline.EventsOf(news) {
				if text := event.Status.Message.Text(); text != "" {
					remarks = append(remarks, text)
				}
			}
		})
		clock.SkipWaits(r.Done())

		isExact := slices.Equal(remarks, s.Pieces)
		if s.Form == "chunks" {
			results := r.Answer().Results
			isExact = len(results) == 1 && results[0].Parts[0].Content == strings.Join(s.Pieces, "")
		}

		got := outcome(r)
		isUnconfirmed := strings.Contains(got, "text-unconfirmed")
		isSure := isExact && !isUnconfirmed
		if !strings.HasPrefix(got, "completed") || (!isExact && !isUnconfirmed) || (s.mustBeExact() && !isSure) {
			t.Fatalf("%s, with the remarks %q", got, remarks)
		}
	})
}

func TestAStoredCopyThatLagsIsReadAgain(t *testing.T) {
	reads := agenttest.Script(
		replies(agenttest.TaskWithArtifact("WORKING", "ha")),
		replies(agenttest.TaskWithArtifact("COMPLETED", "haha")),
	)
	agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() == "GetTask" {
			reads(request, reply)
			return
		}

		for _, event := range append(agenttest.Chunks("ha", "ha", "ha"), agenttest.Status("COMPLETED", "")) {
			request.Push(t, "", event)
		}
		reply.Result(agenttest.Task("WORKING"))
	})

	r := newDesk(t).finish(setupFor(agent, run.Push), say("go"))
	if outcome(r) != "completed [haha]" || agent.Calls() != "SendMessage, GetTask, GetTask" {
		t.Errorf("%s after %s", outcome(r), agent.Calls())
	}
}

func TestAnUnconfirmedTextIsStillSoWhenItIsOpenedAgain(t *testing.T) {
	a := &teller{t: t, story: story{
		Delivery: run.Push,
		Pieces:   []string{"Do", " not", " pay", " and", " do", " not", " ship"},
		Form:     "chunks",
		Store:    "error",
		Calls:    []int{0, 1, 2, 3, 4, 5, 6},
	}}

	d := newDesk(t)
	r := d.finish(setupFor(agenttest.Start(t, "", a.answer), run.Push), say("go"))
	live := outcome(r)
	d.restart()

	const want = "completed [Do not pay and do not ship] text-unconfirmed"
	if reopened := outcome(d.reopen(r.ID)); live != want || reopened != want {
		t.Errorf("it was %s, and is now %s", live, reopened)
	}
}
