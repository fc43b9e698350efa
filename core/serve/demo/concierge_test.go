package demo

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
	"a2adesk/core/testkit/official"
)

const (
	approve = `{"confirmed":true}`
	reject  = `{"confirmed":false}`
)

func startChat(t *testing.T) *chat {
	return newChat(t, dial(t, serveConcierge(t, nil), conciergePath))
}

func TestConciergeListsAndCancelsOnEveryInterface(t *testing.T) {
	official.ForEachInterface(t, urlOf(serveConcierge(t, nil), conciergePath), func(t *testing.T, client official.Client) {
		c := newChat(t, client)
		c.say("What did I spend in Oslo?").want(t, "COMPLETED", `list_bookings{"city":"Oslo"}`,
			"You spent **€742.00** on 2 bookings in Oslo", "| B-17 | Harbour hotel, 3 nights | €610.00 |", sampleNote)

		asked := c.say("Cancel the hotel, please").
			want(t, "INPUT_REQUIRED", `delete_booking{"booking":"B-17"}`, "adk_request_confirmation", "!→")

		original := asked.openCall().At("/args/originalFunctionCall")
		marks := asked.status.Message.Parts[0].Metadata
		if original.Get("name").Str() != "delete_booking" || marks["adk_is_long_running"] != true ||
			marks["adk_type"] != "function_call" || len(asked.status.Message.Parts) != 1 {
			t.Errorf("it asked with %s and %v", asked.openCall(), marks)
		}

		done := c.respond(asked, approve).want(t, "COMPLETED", `→{"deleted":"B-17"}`, "I cancelled **B-17**")
		response := dataIn(done.events[1].(*a2a.TaskArtifactUpdateEvent).Artifact.Parts[0])
		if response.Get("id").Str() != original.Get("id").Str() {
			t.Errorf("%s does not answer %s", response, original)
		}

		c.say("What did I spend there?").want(t, "**€132.00** on 1 booking in Oslo")
	})
}

func TestOnlyAConfirmingResponseToTheCallApproves(t *testing.T) {
	c := startChat(t)
	other := c.say("Cancel B-21")
	asked := c.say("Cancel B-17")
	id := asked.openCall().Get("id").Str()

	unmarked := responsePart(id, adkConfirmationTool, approve)
	unmarked.Metadata = nil

	for name, part := range map[string]*a2a.Part{
		"yes":            a2a.NewTextPart("yes"),
		"JSON as text":   a2a.NewTextPart(approve),
		"bare data":      a2a.NewDataPart(map[string]any{"confirmed": true}),
		"unmarked":       unmarked,
		"another call":   responsePart(other.openCall().Get("id").Str(), adkConfirmationTool, approve),
		"the tool's id":  responsePart(asked.openCall().At("/args/originalFunctionCall/id").Str(), adkConfirmationTool, approve),
		"another name":   responsePart(id, "delete_booking", approve),
		"a string":       responsePart(id, adkConfirmationTool, `{"confirmed":"true"}`),
		"no verdict":     responsePart(id, adkConfirmationTool, `{}`),
		"no response":    responsePart(id, adkConfirmationTool, `null`),
		"not a function": {Content: a2a.Data{Value: []any{1.0}}, Metadata: map[string]any{"adk_type": "function_response"}},
	} {
		again := c.send(asked.taskID, part).want(t, "INPUT_REQUIRED", "!→")
		if again.openCall().Get("id").Str() != id || !strings.Contains(textOf(again.status.Message), "Nothing has been done") {
			t.Errorf("%s: it asked %s, saying %q", name, again.openCall(), textOf(again.status.Message))
		}
	}

	c.send("", responsePart(id, adkConfirmationTool, approve)).want(t, "no call of mine waits", "!→")
	c.say("yes").want(t, "I did not understand “yes”", "!→")
	c.respond(asked, reject).want(t, "COMPLETED", "This tool call is rejected.", "You rejected `delete_booking`")
	c.say("Show my bookings").want(t, "B-17", "B-21", "€780.00")
}

func TestABookingThatIsGoneIsNotCancelledTwice(t *testing.T) {
	c := startChat(t)
	first := c.say("Cancel the tour")
	second := c.say("Cancel the tour")

	c.respond(first, approve).want(t, "You get **€38.00** back")
	c.respond(second, approve).want(t, `"error"`, "I cancelled nothing")
}

func TestConciergeBooksTheCheapestOfTheHotelsAgentsHotels(t *testing.T) {
	cheapest := cheapestHotel(stay{City: "Lisbon", CheckIn: "2027-01-03"}.findHotels())
	total := "€" + money(cheapest.price*eurosPerDollar*2).String()

	c := startChat(t)
	c.say("Find a hotel in Lisbon for two nights").want(t, "## Hotels in Lisbon", "2 nights from Saturday 2 January")
	c.say("and tomorrow?").want(t, "2 nights from Sunday 3 January", "- **Cheapest:** "+cheapest.Name, total)
	c.say("Is it cold in Oslo?").want(t, "get_weather")

	c.respond(c.say("book the cheapest one"), reject).want(t, "You rejected `book_hotel`")
	asked := c.say("Book it").want(t, "INPUT_REQUIRED", "book_hotel", `"hotel":"`+cheapest.Name, "Lisbon", "!search_hotels")
	c.respond(asked, approve).want(t, "I booked **"+cheapest.Name+"** in Lisbon", "B-22", total)

	c.say("Cancel it").want(t, `delete_booking{"booking":"B-22"}`)
	c.say("What have I booked in Lisbon?").want(t, "2 bookings", "| B-22 | "+cheapest.Name+", 2 nights | "+total)
}

func TestConciergeFollowsOn(t *testing.T) {
	tomorrow := offer.WeatherOn(place.Find("Oslo").Place, trip.DateOf(conciergeToday)+1, offer.Celsius)

	c := startChat(t)
	for _, step := range [][]string{
		{"and tomorrow?", "I cannot tell what that follows on from", "What I can do"},
		{"Who am I?", "You have not told me"},
		{"My name is Ada", "Nice to meet you, Ada."},
		{"Who am I?", "You are Ada."},
		{"Weather in oslo for 3 days", "## Oslo from Saturday 2 January", "| Mon 4 Jan |", "!Tue"},
		{"and tomorrow?", "Oslo, Sunday 3 January", fmt.Sprintf("from %d°C to %d°C", tomorrow.Low, tomorrow.High)},
		{"What about São Paulo, in Fahrenheit?", "São Paulo, Sunday 3 January", "°F"},
		{"Show that as JSON", "```json\n{\n", `"city": "São Paulo"`},
		{"with a pool", "I cannot tell what that follows on from"},
		{"Any hotels there?", "Hotels in São Paulo"},
		{"with a pool", "with pool", "The Cascade", "!Station Lodge"},
		{"Book Station Lodge", "I cannot tell which of these", "!book_hotel"},
		{"Book the fifth one", "I cannot tell which of these", "!book_hotel"},
		{"Which is the nearest?", "The nearest in São Paulo is"},
		{"Hi, my name is Grace Hopper. Will it rain in Rome?", "Nice to meet you, Grace Hopper.", "**Rome,"},
		{"Book the cheapest hotel there", "search_hotels", `book_hotel{`, "!São Paulo"},
		{"What is my name?", "You are Grace Hopper."},
		{"Cancel my booking in Oslo", "That could be any of these", "B-17", "B-21", "!delete_booking"},
		{"Cancel B-99", "I found no such booking", "!delete_booking"},
		{"Weather for 20 days", "up to 14 days", "!get_weather"},
		{"A hotel for 99 nights", "from 1 to 30 nights", "!search_hotels"},
	} {
		c.say(step[0]).want(t, step[1:]...)
	}
}

func TestConciergeAsksForACity(t *testing.T) {
	c := startChat(t)
	asked := c.say("Will it rain tomorrow?").want(t, "INPUT_REQUIRED", `ask_user{"question":"Which city?"}`)
	if asked.status.Message.Parts[0].Metadata["adk_is_long_running"] != true || textOf(asked.status.Message) != "" {
		t.Errorf("it asked with %+v", asked.status.Message.Parts[0])
	}

	c.send(asked.taskID, responsePart("other", askUserTool, `{"result":"Oslo"}`)).want(t, "INPUT_REQUIRED", "!get_weather")
	asked = c.respond(asked, `{"result":"Atlantis"}`).want(t, "INPUT_REQUIRED", "I know only large cities")
	c.respond(asked, `{"answer":"Oslo"}`).want(t, "COMPLETED", "Oslo, Sunday 3 January")

	c = newChat(t, c.client)
	c.send(c.say("Book the nearest hotel").taskID, a2a.NewTextPart("in Tokyo")).want(t, "book_hotel", "Tokyo")

	c = newChat(t, c.client)
	c.send(c.say("Any hotels?").taskID, a2a.NewTextPart("What can you do?")).want(t, "COMPLETED", "What I can do")
}

func TestConciergesQuestionsCanBeAnsweredAfterARestart(t *testing.T) {
	waiting := &memoryBucket{}
	server := serveConcierge(t, waiting)
	c := newChat(t, dial(t, server, conciergePath))
	city := c.say("Tomorrow's weather")
	approval := c.say("Book The Cascade in Rome")

	stop(t, server)
	c.client = dial(t, serveConcierge(t, waiting), conciergePath)

	c.respond(city, `{"result":"Paris"}`).want(t, "Paris, Sunday 3 January")
	c.respond(approval, approve).want(t, "I booked **The Cascade** in Rome")
}

func TestConversationsShareNothing(t *testing.T) {
	client := dial(t, serveConcierge(t, nil), conciergePath)

	for _, name := range []string{"Ada", "Grace", "Edsger"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			c := newChat(t, client)
			c.say("Who am I?").want(t, "You have not told me")
			c.say("My name is " + name)
			c.respond(c.say("Cancel the hotel"), approve).want(t, "I cancelled **B-17**")
			c.say("Who am I?").want(t, "You are "+name+".")
		})
	}
}

func TestTheConversationUsedLongestAgoIsForgotten(t *testing.T) {
	all := &memory[conversation]{begin: newConversation}
	for i := range maxContexts + 1 {
		all.update(strconv.Itoa(i), func(c *conversation) { c.userName = "Ada" })
		all.get("0")
	}

	if len(all.byContext) != maxContexts || all.get("0").userName != "Ada" || all.get("1").userName != "" {
		t.Errorf("%d conversations are kept, or the wrong ones", len(all.byContext))
	}
}

func TestAConversationHoldsOnlySoManyBookings(t *testing.T) {
	c := startChat(t)
	for range maxBookings - len(newConversation().bookings) {
		c.respond(c.say("Book The Cascade in Rome"), approve).want(t, "I booked **")
	}

	c.respond(c.say("Book it"), approve).want(t, "I booked nothing")
}

func TestConciergeStreamsWordsAndCountsThem(t *testing.T) {
	words := regexp.MustCompile(`[\p{L}\p{N}]+`)
	count := func(text string) float64 { return float64(len(words.FindAllString(text, -1))) }

	c := startChat(t)
	prompt := 0.0
	for _, text := range []string{"My name is Ada", "Who am I?"} {
		prompt += count(text)
		events := c.say(text).events

		streamed := map[bool]string{}
		for i, event := range events[2 : len(events)-2] {
			chunk := event.(*a2a.TaskArtifactUpdateEvent)
			part := chunk.Artifact.Parts[0]
			streamed[part.Metadata["adk_thought"] == true] += part.Text()

			if chunk.Append != (i > 0) || chunk.LastChunk || chunk.Metadata["adk_partial"] != true || count(part.Text()) != 1 {
				t.Errorf("chunk %d is %+v, with %q", i, chunk, part.Text())
			}
		}

		whole := events[len(events)-2].(*a2a.TaskArtifactUpdateEvent)
		thought := whole.Artifact.Parts[0].Text()
		answer := whole.Artifact.Parts[1].Text()
		if whole.Append || streamed[true] != thought || streamed[false] != answer || whole.Metadata["adk_author"] != "concierge" {
			t.Errorf("%v was closed by %+v", streamed, whole)
		}

		want := fmt.Sprint(map[string]float64{
			"promptTokenCount":     prompt,
			"thoughtsTokenCount":   count(thought),
			"candidatesTokenCount": count(answer),
			"totalTokenCount":      prompt + count(thought) + count(answer),
		})
		for _, metadata := range []map[string]any{whole.Metadata, whole.Artifact.Metadata} {
			if got := fmt.Sprint(metadata["adk_usage_metadata"]); got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}

		prompt += count(answer)
	}
}
