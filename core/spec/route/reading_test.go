package route

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/spec/card"
)

// The cards and the expected readings are model-labelled.
var office = team(`
	Rooms | Reserve room | meeting,reunião,sala,cheaper,barato | Finds a free room | A room for ten
	Lunch | Order lunch | meeting,reunião,food,almoço,refeição,cheaper,barato | Has food brought | Sandwiches at noon;Um almoço leve
	Shuttle | Book shuttle | transport,minibus,transporte,alugar,viagem,pedágio | Carries guests | Quero transporte
	Orders | Cancel order | purchases,cancel | Cancels a purchase | Stop order 12`)

// describe gives the picked members, then "-" before each unwanted one, and "?" if a part names nobody.
func describe(reading Reading) string {
	var words []string
	for _, pick := range reading.Picks {
		words = append(words, office[pick.Member].Name)
	}
	for _, member := range reading.Unwanted {
		words = append(words, "-"+office[member].Name)
	}
	if reading.HasOpenPart {
		words = append(words, "?")
	}
	return strings.Join(words, " ")
}

func TestPortugueseReachesCardsWithPortugueseTags(t *testing.T) {
	for request, want := range map[string]string{
		"Quero uma reunião na próxima semana":       "Rooms Lunch",
		"Preciso de duas salas":                     "Rooms",
		"Organize as reuniões de março":             "Rooms Lunch",
		"Quais são as refeições de hoje?":           "Lunch",
		"Alugue uma van":                            "Shuttle",
		"Estamos alugando para três viagens":        "Shuttle",
		"Tem algo mais barata?":                     "Rooms Lunch",
		"Uma reunião sem almoço":                    "Rooms -Lunch",
		"Uma reunião com transporte":                "Rooms Lunch Shuttle",
		"Quero frutas no almoço":                    "Lunch",
		"Não preciso mais do transporte":            "-Shuttle",
		"Sem transporte":                            "-Shuttle",
		"Mais barato, sem pedágio":                  "Rooms Lunch Shuttle",
		"Tire o almoço":                             "-Lunch",
		"Não esqueça o almoço":                      "Lunch",
		"Você pode me contar uma piada, por favor?": "?",
	} {
		if got := describe(Read(request, office)); got != want {
			t.Errorf("%q reads as %q, not %q", request, got, want)
		}
	}
}

func TestOnlyAPlainNegationDoesWithoutAMember(t *testing.T) {
	for request, isUnwanted := range map[string]bool{
		"No shuttle after all":                   true,
		"no shuttle, thanks":                     true,
		"Actually, we don't need a shuttle":      true,
		"We won't need the shuttle anymore":      true,
		"Rio de Janeiro, no shuttle":             true,
		"Um, no shuttle after all":               true,
		"Drop the shuttle":                       true,
		"Forget about the shuttle":               true,
		"Don't book a shuttle":                   true,
		"No minibus":                             false,
		"No shuttle, and make it for 12":         true,
		"Don't forget the shuttle":               false,
		"No early shuttle":                       false,
		"No shuttle before 9":                    false,
		"No shuttle on Friday":                   false,
		"I don't want a minibus":                 false,
		"The shuttle should drop us at the gate": false,
		"Cancel my order":                        false,
	} {
		if got := describe(Read(request, office)); strings.Contains(got, "-") != isUnwanted {
			t.Errorf("%q reads as %q", request, got)
		}
	}
}

var otherAgents = team(`
	Interpreter | Interpret | translation,intérprete | Speaks for you | French
	Printer | Print badges | printing | Prints | Ten badges`)

func leftoversOf(request string) string {
	var parts []string
	for _, leftover := range FindLeftovers(request, office, func() []*card.Card { return otherAgents }) {
		for _, other := range leftover.Others {
			leftover.Text += " > " + otherAgents[other].Name
		}
		parts = append(parts, leftover.Text)
	}
	return strings.Join(parts, "; ")
}

func TestWhatNobodyTakesIsLeftOver(t *testing.T) {
	for request, want := range map[string]string{
		"A meeting with a projector":                        "a projector",
		"A meeting in São Tomé with an espresso machine":    "an espresso machine",
		"Reserve a room and hire a photographer for 2 days": "hire a photographer for 2 days",
		"A room, lunch and parking":                         "parking",
		"Add a whiteboard":                                  "Add a whiteboard",
		"A meeting, and print the badges":                   "print the badges > Printer",
		"Badges for the meeting":                            "badges > Printer",
		"Uma reunião em março com um intérprete":            "um intérprete > Interpreter",

		"A meeting in Oslo, 10 to 13 March, for 12":        "",
		"a meeting in oslo, on the 3rd, for twelve people": "",
		"A meeting between Oslo and Bergen":                "",
		"A meeting with my team and two colleagues":        "",
		"A meeting with a budget of 300 euros":             "",
		"A meeting with a friend, and back on Monday":      "",
		"A meeting without a projector":                    "",
		"My boss is furious, find me a room":               "",
		"Cheaper and earlier":                              "",
		"Uma reunião para duas pessoas, de 3 a 5 de maio":  "",
	} {
		if got := leftoversOf(request); got != want {
			t.Errorf("%q leaves %q, not %q", request, got, want)
		}
	}
}

func TestAnyTextCanBeRead(t *testing.T) {
	words := rapid.OneOf(rapid.String(), rapid.SampledFrom(strings.Fields("no sem with a é ´ 天气 , drop shuttle badges ﬁ")))

	rapid.Check(t, func(t *rapid.T) {
		request := strings.Join(rapid.SliceOf(words).Draw(t, "words"), " ")
		reading := Read(request, office)
		for _, pick := range reading.Picks {
			if slices.Contains(reading.Unwanted, pick.Member) {
				t.Fatalf("%q both wants %s and does not", request, pick.Skill.Name)
			}
		}
		leftoversOf(request)
	})
}
