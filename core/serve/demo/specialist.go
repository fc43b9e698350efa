package demo

import (
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/wish"
	"a2adesk/core/spec/card"
)

// specialist is a skill that serves one part of a trip, and remembers the trip of each context.
type specialist struct {
	service trip.Service
	fields  tripFields
	// prefer reads the fields that are this skill's alone.
	prefer func(r *wish.Reading, input *jsondoc.Value)
	work   func(t *tripTask)
	trips  *memory[wish.StoredTrip]
}

// tripFields names the fields of an input that hold the trip's shared values. A name is empty if there is none.
type tripFields struct {
	origin      string
	destination string
	leave       string
	start       string
	end         string
	days        string
	travellers  string
	budget      string
}

// sharedFields are those of a question that several specialists ask at once.
var sharedFields = tripFields{
	origin:      "origin",
	destination: "destination",
	start:       "start",
	end:         "end",
	travellers:  "travellers",
	budget:      "budget",
}

// valuesIn reads an input, in which each value may have its own name or its shared one.
func (f tripFields) valuesIn(input *jsondoc.Value) wish.Values {
	get := func(own, shared string) *jsondoc.Value {
		if value := input.Get(own); own != "" && value != nil {
			return value
		}
		return input.Get(shared)
	}

	return wish.Values{
		Origin:      get(f.origin, sharedFields.origin).Str(),
		Destination: get(f.destination, sharedFields.destination).Str(),
		Leave:       trip.ParseDate(get(f.leave, "leave").Str()),
		Start:       trip.ParseDate(get(f.start, sharedFields.start).Str()),
		End:         trip.ParseDate(get(f.end, sharedFields.end).Str()),
		Days:        int(numberOr(get(f.days, "nights"), 0)),
		Travellers:  int(numberOr(get(f.travellers, sharedFields.travellers), 0)),
		Budget:      numberOr(get(f.budget, sharedFields.budget), 0),
	}
}

// serve reads all of a task's messages over what the context has settled, so a waiting task needs no state.
func (s specialist) serve(t *task, contract *card.Contract, messages []*a2a.Message) {
	before := s.trips.recall(t).Restore()
	reading := wish.Begin(s.service, before, trip.DateOf(time.Now()))

	t.input = jsondoc.NewObject()
	for _, message := range messages {
		prose, input := splitLabelled(textOf(message), contract)
		for _, field := range dataOf(message).Members() {
			input = input.With(field.Key, field.Value)
		}
		for _, field := range input.Members() {
			t.input = t.input.With(field.Key, field.Value)
		}

		s.prefer(reading, input)
		reading.Read(prose, s.fields.valuesIn(input))
	}

	// A form that stands alone must be complete. In a conversation, the text or an earlier turn may give the rest.
	isFirstData := len(messages) == 1 && dataOf(messages[0]) != nil
	isLoneForm := isFirstData && textOf(messages[0]) == "" && before.Destination == nil
	if !requireValidInput(t, contract, leniency{mayAskAgain: !isFirstData, mayLackFields: !isLoneForm}) {
		return
	}

	turn := &tripTask{task: t, Reading: reading, service: s.service, before: before}
	if before.Destination != nil && !reading.IsUnderstood() {
		t.reject(turn.notUnderstood())
		return
	}
	if s.service != trip.Weather && !reading.IsFollowUp() && reading.IsOnlyAbout(trip.Weather) {
		t.reject(reading.Language.Say("That is only about the weather.", "Isso é só sobre o tempo."))
		return
	}

	question := reading.Question()
	if question != nil && isLoneForm && question.Mistake != "" {
		t.reject(question.Mistake)
		return
	}
	if question != nil {
		turn.askAbout(question, s.formFields(reading))
		return
	}

	s.work(turn)
	if turn.isDone && !t.stopped {
		// This comes before the task completes, so that the next message finds it.
		s.trips.remember(t, reading.Stored())
		t.complete()
	}
}

// formFields returns the names for a question's form. They are the skill's own, unless others may be asking too.
func (s specialist) formFields(reading *wish.Reading) tripFields {
	if !reading.IsOnlyAbout(s.service) {
		return sharedFields
	}

	own := s.fields
	if own.leave != "" {
		own.start = own.leave
	}

	for shared, name := range map[string]*string{
		sharedFields.origin:     &own.origin,
		sharedFields.travellers: &own.travellers,
		sharedFields.budget:     &own.budget,
	} {
		if *name == "" {
			*name = shared
		}
	}

	return own
}

// askAbout puts a question in words and as a form.
func (t *tripTask) askAbout(q *wish.Question, names tripFields) {
	l := t.Language
	field := func(name, title, schema string) jsondoc.Member {
		return jsondoc.Pair(name, jsondoc.MustParse(schema).With("title", jsondoc.NewString(title)))
	}

	const date = `{"type":"string","format":"date"}`
	first := field(names.start, l.Say("First day", "Primeiro dia"), date)
	last := field(names.end, l.Say("Last day", "Último dia"), date)

	var fields []jsondoc.Member
	switch {
	case q.Topic == wish.Destination:
		fields = append(fields, field(names.destination, l.Say("City", "Cidade"), placeSchema(q)))
	case q.Topic == wish.Origin:
		fields = append(fields, field(names.origin, l.Say("Leaving from", "Saindo de"), placeSchema(q)))
	case q.Topic == wish.Travellers:
		const party = `{"type":"integer","minimum":1,"maximum":40}`
		fields = append(fields, field(names.travellers, l.Say("Travellers", "Viajantes"), party))
	case q.Topic == wish.Budget:
		const amount = `{"type":"number","minimum":1,"maximum":10000000}`
		fields = append(fields, field(names.budget, l.Say("Budget in US dollars", "Orçamento em dólares"), amount))
	case q.IsAboutEnd:
		fields = append(fields, last)
	case t.IsStay || t.service == trip.Car:
		fields = append(fields, first, last)
	default:
		fields = append(fields, first)
	}

	t.ask(q.Text, jsondoc.NewObject(fields...), nil)
}

// placeSchema offers a question's choices, and takes any other place too.
func placeSchema(q *wish.Question) string {
	schema := jsondoc.MustParse(`{"type":"string","minLength":1,"maxLength":80}`)
	if len(q.Choices) == 0 {
		return schema.String()
	}

	var names []string
	for _, choice := range q.Choices {
		names = append(names, choice.FullName(trip.English))
	}

	return schema.With("examples", jsondoc.NewStrings(names...)).String()
}
