package demo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/official"
)

const lisbonForTwo = "Lisbon for two from São Paulo, 10 to 13 March 2037"

// choiceFields has the field in which each specialist gives its choice.
var choiceFields = map[string]string{"flights": "journey", "hotels": "stay", "cars": "rental", "weather": "outlook"}

// talk is a conversation with one specialist.
type talk struct {
	*testing.T
	client  official.Client
	path    string
	context string
}

func newTalk(t *testing.T, server *host.Server, path string) *talk {
	return &talk{T: t, client: dial(t, server, path), path: path}
}

func (c *talk) send(text string, want a2a.TaskState) *a2a.Task {
	c.Helper()
	request := say("", text)
	request.Message.ContextID = c.context

	task := c.client.SendForTask(c.T, request, want)
	c.context = task.ContextID
	return task
}

// say returns the summary and the choice.
func (c *talk) say(text string) (string, *jsondoc.Value) {
	c.Helper()
	summary, result := outputOf(c.T, c.path, c.send(text, a2a.TaskStateCompleted))
	return summary, result.Get(choiceFields[c.path])
}

func (c *talk) price(text string) float64 {
	c.Helper()
	_, choice := c.say(text)
	return numberOr(choice.Get("price"), 0)
}

func TestTheSpecialistsResultsMakeOnePlan(t *testing.T) {
	server := serve(t)
	plan := func(text string) (string, *jsondoc.Value) {
		parts := jsondoc.NewObject()
		for path, field := range choiceFields {
			_, choice := newTalk(t, server, path).say(text)
			parts = parts.With(field, choice)
		}

		request := official.NewRequest("", a2a.NewTextPart(text), host.NewDataPart(parts))
		return outputOf(t, "itinerary", dial(t, server, "itinerary").SendForTask(t, request, a2a.TaskStateCompleted))
	}

	for text, want := range map[string]string{
		lisbonForTwo + ", with a car":                                        "## Lisbon, 10 to 13 March 2037, for 2 · $",
		"Tokyo for 3 nights, leaving São Paulo on 10 March 2037":             "## Tokyo, 12 to 15 March 2037, for 1 · $",
		"Viagem a Nova York de 1 a 4 de maio de 2037, eu e mais dois amigos": "## Nova York, 1 a 4 de maio de 2037, para 3 · US$",
	} {
		markdown, data := plan(text)
		if !strings.HasPrefix(markdown, want) || data.Get("disagreements") != nil || data.Get("missing") != nil {
			t.Errorf("%q gave:\n%s", text, markdown)
		}
		if again, _ := plan(text); again != markdown {
			t.Errorf("%q gave another plan:\n%s", text, again)
		}
	}
}

func TestCheaperIsCheaperUntilNothingIs(t *testing.T) {
	server := serve(t)
	for _, path := range []string{"flights", "hotels", "cars"} {
		c := newTalk(t, server, path)
		price := c.price(lisbonForTwo + ", in business class with 5 stars and an SUV")

		for turn := 0; ; turn++ {
			summary, choice := c.say("Make it cheaper")
			next := numberOr(choice.Get("price"), 0)
			if next == price && turn >= 3 && strings.Contains(summary, "Nothing cheaper") {
				break
			}
			if next >= price {
				t.Fatalf("%s went from %v to %v: %s", path, price, next, summary)
			}
			price = next
		}

		if better := c.price("Something better"); better <= price {
			t.Errorf("%s went from %v to %v for something better", path, price, better)
		}
	}
}

func TestPricesFollowThePartyAndTheBudget(t *testing.T) {
	server := serve(t)
	for _, path := range []string{"flights", "hotels", "cars"} {
		c := newTalk(t, server, path)
		forTwo := c.price(lisbonForTwo)
		withBudget := c.price("Keep it under $1,000")
		withNone := c.price("No budget")
		forSix := c.price("For 6 people")

		if withBudget >= forTwo || withNone != forTwo || forSix <= forTwo {
			t.Errorf("%s: %v for two, %v on a budget, %v with none and %v for six", path, forTwo, withBudget, withNone, forSix)
		}
	}
}

func TestAFollowUpForSomebodyElseChangesNothing(t *testing.T) {
	c := newTalk(t, serve(t), "weather")
	_, first := c.say(lisbonForTwo)

	for text, want := range map[string]string{
		"A cheaper hotel, and a restaurant": "Nothing changes here. Left out: “restaurant”",
		"Will it rain in Porto?":            "**Porto, 10 to 13 March 2037:**",
	} {
		if summary, next := c.say(text); !jsondoc.Equal(first, next) || !strings.Contains(summary, want) {
			t.Errorf("%q gave %s and %s", text, summary, next)
		}
	}

	if reason := textOf(c.send("Sing a song", a2a.TaskStateRejected).Status.Message); !strings.Contains(reason, "“song”") {
		t.Errorf("got %q", reason)
	}
}

func TestAllAskTheSameQuestion(t *testing.T) {
	server := serve(t)
	for _, text := range []string{"Plan a trip to Córdoba next week", "Quero ir a Roma", "Rome next week with the family"} {
		questions := map[string]bool{}
		for path := range choiceFields {
			asked := newTalk(t, server, path).send(text, a2a.TaskStateInputRequired).Status.Message
			questions[fmt.Sprint(textOf(asked), dataIn(asked.Parts[1]))] = true
		}

		if len(questions) != 1 {
			t.Errorf("%q raised %v", text, questions)
		}
	}
}

func TestCarRentalActsOnlyWhenWanted(t *testing.T) {
	c := newTalk(t, serve(t), "cars")
	for _, turn := range []struct {
		text   string
		hasCar bool
	}{{lisbonForTwo + ", as cheap as possible", false}, {"Add a car", true}, {"Pode tirar o carro", false}} {
		if _, choice := c.say(turn.text); (choice.Get("car") != nil) != turn.hasCar {
			t.Errorf("%q gave %s", turn.text, choice)
		}
	}
}

func TestAFormAloneIsAnswered(t *testing.T) {
	form := a2a.NewDataPart(map[string]any{"from": "GRU", "to": "Lisbon", "depart": "2037-03-09"})
	done := dial(t, serve(t), "flights").SendForTask(t, official.NewRequest("", form), a2a.TaskStateCompleted)

	_, result := outputOf(t, "flights", done)
	if result.Get("start").Str() != "2037-03-10" || result.At("/journey/back") != nil {
		t.Errorf("got %s", result)
	}
}
