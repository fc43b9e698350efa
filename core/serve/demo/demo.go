// Package demo is the built-in agents: four for a trip, a bookshop, two for a help desk, three for
// onboarding, Billing, which requires sign-in, and one that is faulty on purpose. They need no account and no
// network. Their data is made up, computed from the input, and says so.
package demo

import (
	"embed"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
)

// Port is where the demo agents listen, if it is free.
const Port = 41300

const sampleNote = "Sample data from a demo agent"

//go:embed cards/*.json
var cards embed.FS

// Agents returns the demo agents, ready to serve.
func Agents() []host.Agent { return Speed(1).Agents() }

// Speed is how many times faster than usual the A2A agents work, so that a test need not wait for them.
type Speed int

// Agents returns the demo agents, working at this speed.
func (s Speed) Agents() []host.Agent {
	return []host.Agent{
		s.agent("weather", nil, skill{id: "forecast", slots: slots{places: []string{"city"}, start: "from", length: "days"}, work: forecast}),
		s.agent("flights", nil, skill{id: "search-flights", slots: slots{places: []string{"to", "from"}, start: "depart", end: "return"}, assume: assumeOrigin, work: searchFlights}),
		s.agent("hotels", host.EveryInterface(),
			skill{id: "search-hotels", slots: staySlots, work: searchHotels},
			skill{id: "hold-room", slots: staySlots, cue: "hold", work: holdRoom},
			skill{id: "ask-hotel", reply: describeHotel},
		),
		s.agent("cars", []host.Interface{host.LegacyJSONRPC}, skill{id: "search-cars", slots: rentalSlots, work: searchCars}),
		newBookshop(),
		s.agent("runbook", nil, skill{id: "troubleshoot", slots: problemSlots, work: troubleshoot}),
		s.agent("tickets", nil, skill{id: "log-ticket", slots: ticketSlots, work: logTicket}),
		s.agent("it", nil, skill{id: "set-up-equipment", slots: hireSlots, stages: equipmentStages, work: setUpEquipment}),
		s.agent("hr", nil, skill{id: "enrol-employee", slots: hireSlots, stages: enrolmentStages, work: enrolEmployee}),
		s.agent("facilities", nil, skill{id: "prepare-desk", slots: hireSlots, stages: deskStages, work: prepareDesk}),
		s.billing(),
		s.faulty(),
	}
}

func (s Speed) agent(path string, interfaces []host.Interface, skills ...skill) host.Agent {
	read := cardOf(path)
	for i := range skills {
		skills[i].input = read.Skill(skills[i].id).Input
	}
	return host.Agent{Path: path, Card: read.Doc, Executor: &specialist{skills, s}, Interfaces: interfaces, Resumes: slices.ContainsFunc(skills, skill.isLong)}
}

// cardOf panics on a broken card, which is part of the program.
func cardOf(path string) *card.Card {
	data, err := cards.ReadFile("cards/" + path + ".json")
	if err != nil {
		panic(err)
	}

	read, err := card.Read(card.Source{Data: data})
	if err != nil {
		panic(err)
	}
	return read
}

// sampled encodes a result, and has it say that it is sample data.
func sampled[T any](result T) *jsondoc.Value {
	encoded, _ := kv.Marshal(result) // The results are plain structs.
	return jsondoc.MustParse(string(encoded)).With("note", jsondoc.NewString(sampleNote))
}

// diceFor gives the same numbers for the same words, so that a request always has the same answer.
func diceFor(words ...string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(fold(strings.Join(words, "/"))))
	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}

func number(v *jsondoc.Value, fallback float64) float64 {
	if exact := v.Rat(); exact != nil {
		fallback, _ = exact.Float64()
	}
	return fallback
}
