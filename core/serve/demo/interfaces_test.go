package demo

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/official"
)

func urlOf(server *host.Server, path string) string { return server.URL(host.Agent{Path: path}) }

func fetchCard(t *testing.T, url string) *card.Card {
	t.Helper()
	_, data := official.Fetch(t, http.MethodGet, url, "")
	read, err := card.Read(card.Source{Data: []byte(data), URL: url})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func checkResult(t *testing.T, agent, skill string, result *jsondoc.Value) {
	t.Helper()
	if problems, err := mustReadCard(agent).Skill(skill).Output.Validate(result); err != nil || len(problems) > 0 || result.Get("note").Str() != sampleNote {
		t.Errorf("%s: %v, %v", result, problems, err)
	}
}

func dataIn(part *a2a.Part) *jsondoc.Value {
	encoded, _ := kv.Marshal(part.Data())
	return jsondoc.MustParse(string(encoded))
}

func TestTheCardsOfferTheirInterfacesInOrder(t *testing.T) {
	server := serve(t)
	var got []string
	for _, agent := range server.Agents[:4] {
		read := fetchCard(t, server.URL(agent)+card.WellKnownPaths[0])
		if slices.ContainsFunc(read.Findings(), func(f finding.Finding) bool { return f.Rule != "card-upgrade" }) || !read.Push {
			t.Errorf("%s: push is %t, with %v", read.Name, read.Push, read.Findings())
		}

		for _, at := range read.Interfaces {
			address := strings.Replace(at.URL, "127.0.0.1:"+strconv.Itoa(server.Port), "HOST", 1)
			got = append(got, strings.Join([]string{read.Name, string(at.Binding), at.Version, address}, " "))
		}
	}

	if diff := cmp.Diff([]string{
		"Weather JSONRPC 1.0 http://HOST/weather", "Weather JSONRPC 0.3 http://HOST/weather",
		"Flights JSONRPC 1.0 http://HOST/flights", "Flights JSONRPC 0.3 http://HOST/flights",
		"Hotels JSONRPC 1.0 http://HOST/hotels", "Hotels HTTP+JSON 1.0 http://HOST/hotels", "Hotels GRPC 1.0 HOST",
		"Hotels WEBSOCKET 1.0 ws://HOST/hotels/ws",
		"Hotels JSONRPC 0.3 http://HOST/hotels", "Hotels HTTP+JSON 0.3 http://HOST/hotels", "Hotels GRPC 0.3 HOST",
		"Car rental JSONRPC 0.3 http://HOST/cars",
	}, got); diff != "" {
		t.Error(diff)
	}

	hotels := fetchCard(t, urlOf(server, "hotels")+card.WellKnownPaths[0])
	legacy, err := card.Read(card.Source{Data: []byte(hotels.Doc.With("supportedInterfaces", nil).String())})
	if err != nil || !cmp.Equal(legacy.Interfaces, hotels.Interfaces[4:]) {
		t.Errorf("a 0.3 client sees %+v, %v", legacy, err)
	}
}

func TestHotelsAsksAndAnswersOnEveryInterface(t *testing.T) {
	official.ForEachInterface(t, urlOf(serve(t), "hotels"), func(t *testing.T, c official.Client) {
		t.Parallel()
		events := c.Stream(t, official.NewRequest("", a2a.NewTextPart("A hotel in Lisbon")))
		asked := events[len(events)-1].(*a2a.TaskStatusUpdateEvent)
		question := asked.Status.Message.Parts[1]
		if dataIn(question).At("/properties/checkIn/format").Str() != "date" || question.Metadata[card.StructuredInput] == nil {
			t.Fatalf("asked %+v", question)
		}

		answer := a2a.NewDataPart(map[string]any{"checkIn": "2027-01-08", "checkOut": "2027-01-10", "maxPrice": 400})
		events = c.Stream(t, official.NewRequest(asked.TaskID, answer))
		checkResult(t, "hotels", "search-hotels", dataIn(events[len(events)-2].(*a2a.TaskArtifactUpdateEvent).Artifact.Parts[0]))
		task, err := c.GetTask(t.Context(), &a2a.GetTaskRequest{ID: asked.TaskID})
		if err != nil || task.Status.State != a2a.TaskStateCompleted {
			t.Fatalf("got %+v, %v", task, err)
		}

		checkResult(t, "hotels", "search-hotels", dataIn(task.Artifacts[1].Parts[0]))
	})
}

func TestCarRentalSpeaksOnlyTheOldVersion(t *testing.T) {
	url := urlOf(serve(t), "cars")
	if served := fetchCard(t, url+card.WellKnownPaths[0]).Doc; served.Get("supportedInterfaces") != nil {
		t.Errorf("got %s", served)
	}

	_, reply := official.Fetch(t, http.MethodPost, url, `{"jsonrpc":"2.0","id":"a","method":"SendMessage","params":{}}`, "A2A-Version: 1.0")
	if refusal := jsondoc.MustParse(reply); refusal.At("/error/code").String() != "-32009" || refusal.Get("id").Str() != "a" {
		t.Errorf("got %s", reply)
	}
}

func TestCarRentalAsksForDatesAndPricesTheDays(t *testing.T) {
	c := official.Dial(t, urlOf(serve(t), "cars"))[0]
	asked := c.SendForTask(t, official.NewRequest("", a2a.NewTextPart("A compact car in Lisbon at 3pm")), a2a.TaskStateInputRequired)
	done := c.SendForTask(t, official.NewRequest(asked.ID, a2a.NewTextPart("12 to 15 January")), a2a.TaskStateCompleted)
	result := dataIn(done.Artifacts[1].Parts[0])
	checkResult(t, "cars", "search-cars", result)
	if cheapest := result.At("/cars/0"); result.Get("pickUpTime").Str() != "15:00" || result.Get("cars").Len() != 2 ||
		numberOr(cheapest.Get("total"), 0) != 3*numberOr(cheapest.Get("pricePerDay"), 1) {
		t.Errorf("got %s", result)
	}

	backwards := a2a.NewDataPart(map[string]any{"city": "Oslo", "pickUp": "2027-01-08", "dropOff": "2027-01-07"})
	c.SendForTask(t, official.NewRequest("", backwards), a2a.TaskStateRejected)
}
