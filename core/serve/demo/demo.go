// Package demo holds the built-in agents: five for a trip, a bookshop, two for a help desk, three for
// onboarding, Billing, which requires sign-in, one that is faulty on purpose, and Concierge, which behaves like a
// language model. They need no account and no network. Their data is made up, is computed from the input, and is
// labelled as sample data.
package demo

import (
	"embed"
	"slices"

	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
)

// DefaultPort is where the demo agents listen, if it is free.
const DefaultPort = 41300

//go:embed cards/*.json
var cards embed.FS

// Agents returns the demo agents, ready to serve.
func Agents() []host.Agent {
	return Speed(1).Agents()
}

// Speed is how many times faster than usual the A2A agents work, so that a test need not wait for them.
type Speed int

// Agents returns the demo agents, working at this speed.
func (s Speed) Agents() []host.Agent {
	return []host.Agent{
		s.newAgent("weather", nil,
			skill{id: "forecast", specialist: newWeatherSpecialist()},
		),
		s.newAgent("flights", nil,
			skill{id: "search-flights", specialist: newFlightSpecialist()},
		),
		s.newAgent("hotels", host.AllInterfaces(), (&hotelier{hotelsIn: offer.HotelsIn}).skills()...),
		s.newAgent("cars", []host.Interface{host.LegacyJSONRPC},
			skill{id: "search-cars", specialist: newCarSpecialist()},
		),
		newBookshop(),
		s.newAgent("runbook", nil,
			skill{id: "troubleshoot", slots: problemSlots, work: troubleshoot},
		),
		s.newAgent("tickets", nil,
			skill{id: "log-ticket", slots: ticketSlots, work: logTicket},
		),
		s.newAgent("it", nil,
			skill{id: "set-up-equipment", slots: hireSlots, stages: equipmentStages, work: setUpEquipment},
		),
		s.newAgent("hr", nil,
			skill{id: "enrol-employee", slots: hireSlots, stages: enrolmentStages, work: enrolEmployee},
		),
		s.newAgent("facilities", nil,
			skill{id: "prepare-desk", slots: hireSlots, stages: deskStages, work: prepareDesk},
		),
		s.newBillingAgent(),
		s.newFaultyAgent(),
		s.newConcierge(),
		s.newGuesthouses(),
		s.newAgent("itinerary", nil,
			skill{id: "make-itinerary", work: new(planner).plan},
		),
	}
}

func (s Speed) newAgent(path string, interfaces []host.Interface, skills ...skill) host.Agent {
	agentCard := mustReadCard(path)
	for i := range skills {
		skills[i].input = agentCard.Skill(skills[i].id).Input
	}

	return host.Agent{
		Path:         path,
		Card:         agentCard.Doc,
		Executor:     &executor{skills: skills, speed: s},
		Interfaces:   interfaces,
		ResumesTasks: slices.ContainsFunc(skills, skill.isLongRunning),
	}
}

// mustReadCard panics on a broken card, since the cards are part of the program.
func mustReadCard(path string) *card.Card {
	data, err := cards.ReadFile("cards/" + path + ".json")
	if err != nil {
		panic(err)
	}

	agentCard, err := card.Read(card.Source{Data: data})
	if err != nil {
		panic(err)
	}

	return agentCard
}
