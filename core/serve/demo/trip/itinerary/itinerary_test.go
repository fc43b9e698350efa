package itinerary

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"a2adesk/core/serve/demo/trip"
)

const (
	lisbon  = `"destination":"Lisbon","start":"2027-03-10","end":"2027-03-13","travellers":2`
	journey = `"journey":{` + lisbon + `,"origin":"São Paulo","price":2000,"lowestPrice":1500,"budget":2400,
		"out":{"flight":"EX 412","departs":"2027-03-09T19:00:00-03:00","arrives":"2027-03-10T08:05:00Z"},
		"back":{"flight":"EX 413","departs":"2027-03-13T12:20:00Z","arrives":"2027-03-13T19:30:00-03:00","stops":1}}`
	stay    = `"stay":{` + lisbon + `,"hotel":"Casa do Largo","price":500}`
	rental  = `"rental":{` + lisbon + `,"car":"Heron Hatch","price":150}`
	outlook = `"outlook":{"destination":"Lisbon","unit":"°C","days":[{"date":"2027-03-10","conditions":"Clear","high":18,"low":11}]}`
)

func partsOf(t *testing.T, results ...string) (parts Parts) {
	t.Helper()
	if err := json.Unmarshal([]byte("{"+strings.Join(results, ",")+"}"), &parts); err != nil {
		t.Fatal(err)
	}
	return parts
}

func planOf(parts, before Parts, l trip.Language) Plan {
	return New(Request{Parts: parts, Before: before, Language: l, Today: trip.NewDate(2027, time.January, 4)})
}

func wantInOrder(t *testing.T, text string, pieces ...string) {
	t.Helper()
	rest := text
	for _, piece := range pieces {
		_, after, found := strings.Cut(rest, piece)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", piece, text)
		}
		rest = after
	}
}

func markdownOf(p Plan) string { return strings.Join(p.Markdown(), "\n\n") }

func TestThePlanGoesDayByDayAndSaysWhatChanged(t *testing.T) {
	before := partsOf(t, journey, strings.Replace(stay, "500", "700", 1), outlook)
	plan := planOf(partsOf(t, journey, stay, rental, outlook), before, trip.English)

	wantInOrder(t, markdownOf(plan),
		"## Lisbon, 10 to 13 March, for 2 · $2,650 · $50 less\n",
		"Tuesday 9 March", "`19:00` Fly from São Paulo · EX 412, direct | $2,000",
		"Wednesday 10 March | Clear, 11 to 18 °C", "`08:05` Land", "`09:05` Pick up", "3 nights | ~~$700~~ $500",
		"11 to 12 March | 2 free days",
		"`08:50` Check out", "`09:50` Return the car", "`12:20` Fly back", "`19:30` Land in São Paulo",
		"**$250 over** the budget of $2,400. Ask for the cheapest, at $2,150.",
		"Car added: Heron Hatch at $150")

	if plan.Total != 2650 || plan.Missing != nil || plan.Disagreements != nil {
		t.Errorf("got %+v", plan)
	}
}

func TestAPartialPlanSaysWhatItsTotalLacks(t *testing.T) {
	plan := planOf(partsOf(t, stay), partsOf(t, journey, stay), trip.Portuguese)
	wantInOrder(t, markdownOf(plan),
		"## Lisboa, 10 a 13 de março, para 2 · US$ 500 sem voos\n",
		"Voos: fora do plano", "Não está neste plano: voos e previsão do tempo.")
}

func TestResultsThatDisagreeAreNoticed(t *testing.T) {
	other := strings.NewReplacer("Lisbon", "Porto", "03-10", "03-09", `"travellers":2`, `"travellers":3`).Replace(stay)
	early := strings.Replace(rental, `"car"`, `"pickUpTime":"07:00","car"`, 1)

	wantInOrder(t, markdownOf(planOf(partsOf(t, journey, other, early), Parts{}, trip.English)),
		"The results disagree",
		"Destination: Lisbon (flights), Porto (hotel) and Lisbon (car).",
		"Dates: 10 to 13 March (flights), 9 to 13 March (hotel)",
		"Travellers: 2 (flights), 3 (hotel)",
		"The flight lands on 10 March, but the hotel's first night is 9 March.",
		"The car is picked up before the flight lands")
}

func TestAnotherAgentsWordsStayText(t *testing.T) {
	name := `A|b; [c](http://d), \r\nEND:VEVENT ` + strings.Repeat("é", 50)
	plan := planOf(partsOf(t, journey, strings.Replace(stay, "Casa do Largo", name, 1)), Parts{}, trip.English)
	wantInOrder(t, markdownOf(plan), `A\|b; \[c](http://d),   END:VEVENT`)

	calendar := string(plan.Calendar("Sample"))
	for line := range strings.SplitSeq(strings.TrimSuffix(calendar, "\r\n"), "\r\n") {
		if len(line) > maxLineBytes || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
			t.Errorf("%q is not a line of a calendar", line)
		}
	}

	if strings.Count(calendar, "\nEND:VEVENT") != 4 {
		t.Errorf("there are not 4 events in:\n%s", calendar)
	}
	wantInOrder(t, calendar,
		"DTSTART;VALUE=DATE:20270310\r\nDTEND;VALUE=DATE:20270314",
		"DTSTART:20270309T220000Z\r\nDTEND:20270310T080500Z",
		`SUMMARY:A|b\; [c](http://d)\,  END:VEVENT`)
}
