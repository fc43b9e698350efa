package event_test

import (
	"slices"
	"strconv"
	"testing"

	"a2adesk/core/base/event"
)

type started struct {
	event.Base
	name string
}

type stopped struct{ event.Base }

func TestEachSubscriberGetsTheEventsOfItsType(t *testing.T) {
	var bus event.Bus
	var first, second []string
	var all int

	event.Subscribe(&bus, func(e started) { first = append(first, e.name) })
	unsubscribe := event.Subscribe(&bus, func(e started) { second = append(second, e.name) })
	event.Subscribe(&bus, func(event.Event) { all++ })

	bus.Publish(started{name: "a"})
	bus.Publish(stopped{})
	unsubscribe()
	bus.Publish(started{name: "b"})

	if !slices.Equal(first, []string{"a", "b"}) || !slices.Equal(second, []string{"a"}) || all != 3 {
		t.Errorf("first got %v, second got %v, and the subscriber to all got %d events", first, second, all)
	}
}

func TestASubscriberMayPublishAndUnsubscribe(t *testing.T) {
	var bus event.Bus
	var stops int
	var unsubscribe func()

	unsubscribe = event.Subscribe(&bus, func(started) {
		unsubscribe()
		bus.Publish(stopped{})
	})
	event.Subscribe(&bus, func(stopped) { stops++ })

	bus.Publish(started{})
	bus.Publish(started{})

	if stops != 1 {
		t.Errorf("got %d stops, want 1", stops)
	}
}

func TestAnInboxKeepsTheNewestEventsUntilTheyAreTaken(t *testing.T) {
	var bus event.Bus
	inbox := event.NewInbox[started](&bus)

	for i := range 150 {
		bus.Publish(started{name: strconv.Itoa(i)})
	}

	taken := inbox.Take()
	if len(taken) != 100 || taken[0].name != "50" || taken[99].name != "149" {
		t.Errorf("took %v", taken)
	}

	if again := inbox.Take(); len(again) != 0 {
		t.Errorf("took %v a second time", again)
	}
}
