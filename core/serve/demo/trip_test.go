package demo

import (
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/official"
)

func say(task a2a.TaskID, text string) *a2a.SendMessageRequest {
	return official.NewRequest(task, a2a.NewTextPart(text))
}

func dial(t *testing.T, server *host.Server, path string) official.Client {
	t.Helper()
	return official.Dial(t, urlOf(server, path))[0]
}

// outputOf returns a completed task's summary and result, once the result has passed its schema.
func outputOf(t *testing.T, path string, done *a2a.Task) (summary string, result *jsondoc.Value) {
	t.Helper()
	for _, part := range done.Artifacts[0].Parts {
		summary += part.Text()
	}

	result = dataIn(done.Artifacts[len(done.Artifacts)-1].Parts[0])
	checkResult(t, path, mustReadCard(path).Skills[0].ID, result)
	return summary, result
}

func complete(t *testing.T, server *host.Server, path, text string) (summary string, result *jsondoc.Value) {
	t.Helper()
	return outputOf(t, path, dial(t, server, path).SendForTask(t, say("", text), a2a.TaskStateCompleted))
}

func TestFlightsAssumesAnOriginOnlyForATrip(t *testing.T) {
	c := dial(t, serve(t), "flights")
	for _, want := range []struct {
		said        []string
		route, home string
	}{
		{[]string{"Plan a trip to Seattle next week"}, "GRU–SEA", "São Paulo"},
		{[]string{"Plan a trip to sao paulo next week"}, "LIS–GRU", "Lisbon"},
		{[]string{"Plan a trip next week", "Oslo"}, "GRU–OSL", "São Paulo"},
		{[]string{"Plan a trip from São Paulo to Oslo next week"}, "GRU–OSL", ""},
		{[]string{"Plan a trip to Seattle next week\n\nOrigin: Lisbon"}, "LIS–SEA", ""},
		{[]string{"A flight to Tokyo next week", "Rome"}, "FCO–HND", ""},
	} {
		var id a2a.TaskID
		if len(want.said) > 1 {
			id = c.SendForTask(t, say("", want.said[0]), a2a.TaskStateInputRequired).ID
		}

		summary, result := outputOf(t, "flights", c.SendForTask(t, say(id, want.said[len(want.said)-1]), a2a.TaskStateCompleted))
		_, after, _ := strings.Cut(summary, "lives in ")
		if home, _, _ := strings.Cut(after, "."); home != want.home || result.At("/flights/0/route").Str() != want.route {
			t.Errorf("%q: %s %s", want.said, summary, result)
		}
	}
}

func TestLabelledLinesAreFields(t *testing.T) {
	for _, c := range []struct{ path, text, prose, want string }{
		{
			"hotels",
			"A hotel\n\nMax price per night: 200\nAmenities: [\"gym\"]\ncheckIn: 2027-01-12",
			"A hotel",
			`{"maxPrice":200,"amenities":["gym"],"checkIn":"2027-01-12"}`,
		},
		{"weather", "Oslo\r\n\r\nunits: fahrenheit\r\nCity: 1066\r\nNote: cold", "Oslo\r\n\r\nNote: cold", `{"units":"fahrenheit","city":"1066"}`},
		{"flights", "To: do list\n\nNonstop only: true\nCabin", "To: do list\n\nCabin", `{"nonstop":true}`},
		{"flights", "Passengers: a few", "", `{"passengers":"a few"}`},
	} {
		if prose, fields := splitLabelled(c.text, mustReadCard(c.path).Skills[0].Input); prose != c.prose || fields.String() != c.want {
			t.Errorf("%q: got %q and %s", c.text, prose, fields)
		}
	}
}

func TestLabelledLinesFillWhatTheProseLeavesOut(t *testing.T) {
	server := serve(t)
	_, result := complete(t, server, "cars", "A car in Oslo on 10 January 2037 for 5 days\n\nPick-up time: 2037-01-12 14:05\nCity: Rome")
	if result.Get("pickUpTime").Str() != "2037-01-12 14:05" || result.Get("city").Str() != "Oslo" || result.Get("days").String() != "5" {
		t.Errorf("got %s", result)
	}

	asked := dial(t, server, "hotels").SendForTask(t, say("", "Oslo next week\n\nMax price per night: cheap"), a2a.TaskStateInputRequired)
	if text := textOf(asked.Status.Message); !strings.HasSuffix(text, "I still need: max price per night.") {
		t.Errorf("asked %q", text)
	}
}

func TestAHoldThatNoHotelMeetsIsRejectedRatherThanAskedAbout(t *testing.T) {
	c := dial(t, serve(t), "hotels")
	hold := func(maxPrice int, want a2a.TaskState) *a2a.Task {
		stay := map[string]any{"city": "Oslo", "checkIn": "2027-01-08", "checkOut": "2027-01-10", "maxPrice": maxPrice}
		request := official.NewRequest("", a2a.NewDataPart(stay))
		request.Message.Metadata = map[string]any{"skillId": "hold-room"}
		return c.SendForTask(t, request, want)
	}

	if reason := textOf(hold(1, a2a.TaskStateRejected).Status.Message); !strings.Contains(reason, "no hotel meets") {
		t.Errorf("got %q", reason)
	}

	question := dataIn(hold(1000, a2a.TaskStateInputRequired).Status.Message.Parts[1])
	if question.At("/properties/hotel/enum").Len() != len(offer.StandardHotels) {
		t.Errorf("got %s", question)
	}
}
