package demo

import (
	"encoding/json"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/itinerary"
	"a2adesk/core/serve/demo/trip/place"
	"a2adesk/core/serve/demo/trip/wish"
	"a2adesk/core/serve/host"
)

// maxPartsBytes bounds the results that a context remembers. The specialists' own come to a fifth of it at most.
const maxPartsBytes = 48 << 10

// planner is the Itinerary agent. It remembers each context's last plan, to say what has changed.
type planner struct {
	plans memory[lastPlan]
}

// lastPlan is what a context's last plan was made from.
type lastPlan struct {
	Parts    itinerary.Parts `json:"parts"`
	Language trip.Language   `json:"language"`
}

func (p *planner) plan(t *task) {
	last := p.plans.recall(t)
	request := itinerary.Request{Before: last.Parts, Language: last.Language, Today: trip.DateOf(time.Now())}

	data := t.input.String()
	if len(data) > maxPartsBytes {
		t.reject("The results are too large. I take up to 48 KiB.")
		return
	}
	if err := json.Unmarshal([]byte(data), &request.Parts); err != nil {
		t.reject("The results could not be read: " + err.Error())
		return
	}

	if request.Parts.IsEmpty() {
		request.Parts = last.Parts
	}
	namesTrip := readTurn(&request, textOf(t.request.Message))

	l := request.Language
	if request.Parts.IsEmpty() {
		refusePlan(t, l, namesTrip)
		return
	}

	t.progress(l.Say("Putting the days in order", "Pondo os dias em ordem"), 120*time.Millisecond)
	plan := itinerary.New(request)

	// A table is sent whole, since half of one is a row of bars.
	blocks := append(plan.Markdown(), "*"+sampleNoteIn(l)+".*")
	for i, block := range blocks {
		isLast := i == len(blocks)-1
		t.sendChunk("summary", newMarkdownPart(block+"\n\n"), i > 0, isLast)
		t.pause(12 * time.Millisecond)
	}

	t.sendFile("trip.ics", "text/calendar", plan.Calendar(sampleNoteIn(l)))
	t.sendArtifact("itinerary", host.NewDataPart(encodeSample(plan)))
	if !t.stopped {
		p.plans.remember(t, lastPlan{Parts: request.Parts, Language: request.Language})
	}
	t.complete()
}

// refusePlan answers a message that has no results. If its text names a trip, those who were to give them have failed,
// and there is no point in asking.
func refusePlan(t *task, l trip.Language, namesTrip bool) {
	reason := l.Say(
		"I make a plan from the results of Flights, Hotels, Car rental and Weather, and was given none.",
		"Eu monto o plano com os resultados de voos, hotéis, carro e tempo, e não recebi nenhum.")

	if namesTrip {
		t.reject(reason)
		return
	}

	stay := mustReadCard("itinerary").Skills[0].Input.Doc.At("/properties/stay")
	question := reason + l.Say(" Where are you staying?", " Onde você vai ficar?")
	t.ask(question, jsondoc.NewObject(jsondoc.Pair("stay", stay)), nil)
}

// readTurn takes the language of the turn's text, and what it asked for in vain. It reports whether the text names
// a destination.
func readTurn(request *itinerary.Request, text string) bool {
	basis := request.Before.Basis()
	planned := wish.Trip{
		Language:    request.Language,
		Destination: place.Resolve(basis.Destination).Place,
		Start:       basis.Start,
		End:         basis.End,
		Travellers:  basis.Travellers,
		IsStay:      basis.End != 0,
	}

	reading := wish.Begin(trip.Weather, planned, request.Today)
	reading.Read(text, wish.Values{})
	if reading.IsUnderstood() {
		request.Language = reading.Language
		request.Remarks = reading.Leftovers()
	}

	return reading.Destination != nil
}
