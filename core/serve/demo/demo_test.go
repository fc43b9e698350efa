package demo

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema/sample"
)

func TestWhatPlainTextGives(t *testing.T) {
	saturday := time.Date(2027, 1, 2, 15, 0, 0, 0, time.UTC)
	flight := slots{destination: "to", origin: "from", start: "depart", end: "return"}
	weather := slots{destination: "city", start: "from", length: "days"}
	for _, c := range []struct {
		slots slots
		said  []string
		want  string
	}{
		{
			flight,
			[]string{"Plan a trip from sao paulo to Seattle from 12 to 15 January"},
			`{"from":"São Paulo","to":"Seattle","depart":"2027-01-12","return":"2027-01-15"}`,
		},
		{flight, []string{"GRU to SEA on 2027-03-01"}, `{"from":"São Paulo","to":"Seattle","depart":"2027-03-01"}`},
		{flight, []string{"Fly to Walla Walla tomorrow", "oslo"}, `{"to":"Walla Walla","depart":"2027-01-03","from":"Oslo"}`},
		{staySlots, []string{"Three nights in New York from next Friday"}, `{"city":"New York","checkIn":"2027-01-08","checkOut":"2027-01-11"}`},
		{
			staySlots,
			[]string{"A hotel", "Springfield", "Jan 1", "2 nights"},
			`{"city":"Springfield","checkIn":"2028-01-01","checkOut":"2028-01-03"}`,
		},
		{staySlots, []string{"Hold Pine Street Inn in Rome on 03/04/2027"}, `{"hotel":"Pine Street Inn","city":"Rome","checkIn":"03/04/2027"}`},
		{staySlots, []string{"Rome from 30 December to 2 January"}, `{"city":"Rome","checkIn":"2027-12-30","checkOut":"2028-01-02"}`},
		{staySlots, []string{"A hotel in Lisbon", "Make it Oslo, the day after tomorrow"}, `{"city":"Oslo","checkIn":"2027-01-04"}`},
		{flight, []string{"Book me a flight", "I don't know", "Paris", "Rome"}, `{"from":"Paris","to":"Rome"}`},
		{weather, []string{"Plan a trip from London to Seattle next week"}, `{"city":"Seattle","from":"2027-01-04","days":5}`},
		{weather, []string{"hello"}, `{}`},
		{
			rentalSlots,
			[]string{"An SUV in Denver from 12 to 15 January at 2:30 PM"},
			`{"pickUpTime":"2:30 pm","carClass":"suv","city":"Denver","pickUp":"2027-01-12","dropOff":"2027-01-15"}`,
		},
		{
			rentalSlots,
			[]string{"A car in Vancouver", "at 14:35", "tomorrow for 3 days"},
			`{"city":"Vancouver","pickUpTime":"14:35","pickUp":"2027-01-03","dropOff":"2027-01-06"}`,
		},
	} {
		input := jsondoc.NewObject()
		for i, text := range c.said {
			input = c.slots.fill(input, text, i > 0, saturday)
		}

		if input.String() != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.said, input, c.want)
		}
	}
}

const testSpeed Speed = 100

func serve(t *testing.T) *host.Server {
	t.Helper()
	return serveOver(t, nil, testSpeed)
}

func serveOver(t *testing.T, waiting kv.Bucket, speed Speed) *host.Server {
	t.Helper()
	return serveAgents(t, waiting, speed.Agents()...)
}

func serveAgents(t *testing.T, waiting kv.Bucket, agents ...host.Agent) *host.Server {
	t.Helper()
	server, err := host.Start(0, waiting, agents...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestEverySkillTurnsItsSampleIntoAResultThatMatches(t *testing.T) {
	server := serve(t)
	c := client.New("test")
	runs, _ := run.NewManager(c, nil)
	for _, agent := range slices.Concat(server.Agents[:3], server.Agents[5:10]) { // Those that speak both versions, and need no sign-in.
		found, err := c.FindCard(t.Context(), client.Ref{URL: server.URL(agent)})
		if err != nil || len(found.Card.Findings()) > 0 {
			t.Fatalf("%s: %v %v", agent.Path, err, found.Card.Findings())
		}

		for _, skill := range found.Card.Skills {
			for version, delivery := range map[string]run.Delivery{"1.0": run.Stream, "0.3": run.Instant} {
				t.Run(skill.ID+" "+version, func(t *testing.T) {
					t.Parallel()
					var out run.Outgoing
					if loaded, _ := skill.Input.Schema(); loaded != nil {
						value, _ := sample.Generate(loaded, 0, time.Now())
						out.Message.Parts = append(out.Message.Parts, skill.Input.Part(value))
					} else {
						out.Message.Parts = append(out.Message.Parts, protocol.Part{Content: skill.Examples[0]})
					}

					out.Message.Metadata = `{"skillId":"` + skill.ID + `"}`
					target, _ := client.ChooseTarget(found.Card, client.Preference{Version: version})
					r := runs.Start(run.NewSetup(found.Card, target, &skill, delivery), out, nil)
					<-r.Done()
					results := r.Answer().Results
					now := r.Snapshot()
					if now.State != "completed" || len(r.Findings()) > 0 ||
						!strings.Contains(results[len(results)-1].Parts[0].Content, sampleNote) {
						t.Errorf("%s, with %v and %v", now.State, now.Fault, r.Findings())
					}
				})
			}
		}
	}
}

func TestTheOfficialClientCanAnswerAQuestion(t *testing.T) {
	server := serve(t)
	served, err := agentcard.DefaultResolver.Resolve(t.Context(), server.URL(server.Agents[0])+"/.well-known/agent-card.json")
	if err != nil {
		t.Fatal(err)
	}

	official, err := a2aclient.NewFromCard(t.Context(), served)
	if err != nil {
		t.Fatal(err)
	}

	var id a2a.TaskID
	for _, step := range []struct {
		text string
		want a2a.TaskState
	}{{"Will it rain?", a2a.TaskStateInputRequired}, {"Oslo", a2a.TaskStateCompleted}} {
		message := a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(step.text))
		message.TaskID = id
		result, err := official.SendMessage(t.Context(), &a2a.SendMessageRequest{Message: message})
		task, _ := result.(*a2a.Task)
		if err != nil || task.Status.State != step.want {
			t.Fatalf("%q: got %+v, %v", step.text, result, err)
		}

		id = task.ID
	}
}

func TestAWebPageCannotCallTheAgents(t *testing.T) {
	server := serve(t)
	for _, disguise := range []func(*http.Request){
		func(r *http.Request) { r.Host = "rebound.test" },
		func(r *http.Request) { r.Header.Set("Origin", "https://page.test") },
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL(server.Agents[0]), nil)
		disguise(request)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}

		_ = response.Body.Close()
		if response.StatusCode != http.StatusForbidden {
			t.Errorf("got %s", response.Status)
		}
	}
}
