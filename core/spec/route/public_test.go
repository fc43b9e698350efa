package route

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/schematest"
)

// publicCards returns the real cards that have skills, one of each name. They are only read.
func publicCards(t *testing.T) (cards []*card.Card) {
	t.Helper()
	_, files := schematest.PublicCards(t)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}

		read, err := card.Read(card.Source{Data: data})
		if err == nil && len(read.Skills) > 0 && !slices.ContainsFunc(cards, func(c *card.Card) bool { return c.Name == read.Name }) {
			cards = append(cards, read)
		}
	}

	return cards
}

// tally counts the examples that reach their agent, that reach their skill, and that reach their agent and no other.
type tally struct{ examples, agent, skill, alone int }

func (t *tally) add(picks []Pick, member int, skill string) {
	t.examples++
	if slices.ContainsFunc(picks, func(p Pick) bool { return p.Member == member }) {
		t.agent++
	}
	if slices.ContainsFunc(picks, func(p Pick) bool { return p.Member == member && p.Skill.ID == skill }) {
		t.skill++
	}
	if len(picks) > 0 && !slices.ContainsFunc(picks, func(p Pick) bool { return p.Member != member }) {
		t.alone++
	}
}

func withoutExample(c *card.Card, example string) *card.Card {
	copied := &card.Card{Name: c.Name, Description: c.Description, Skills: slices.Clone(c.Skills)}
	for i := range copied.Skills {
		copied.Skills[i].Examples = slices.DeleteFunc(slices.Clone(c.Skills[i].Examples), func(e string) bool { return e == example })
	}
	return copied
}

// The cards' authors wrote the examples, so these labels are theirs. Each is asked of a team of five.
func TestPublicCardsGetTheirOwnExamples(t *testing.T) {
	cards := publicCards(t)
	random := rand.New(rand.NewPCG(1, 2))
	var listed, heldOut tally
	strays := 0
	for i, own := range cards {
		others := slices.Delete(slices.Clone(cards), i, i+1)
		for _, skill := range own.Skills {
			for _, example := range skill.Examples {
				random.Shuffle(len(others), func(a, b int) { others[a], others[b] = others[b], others[a] })
				rest := slices.Clip(others[:min(4, len(others))])
				position := random.IntN(min(5, len(cards)))
				listed.add(PickSkills(example, slices.Insert(rest, position, own)), position, skill.ID)
				heldOut.add(PickSkills(example, slices.Insert(rest, position, withoutExample(own, example))), position, skill.ID)
				strays += min(len(PickSkills(example, rest)), 1)
			}
		}
	}

	t.Logf("%d cards; as listed %+v; held out %+v; %d pick someone from a team without their agent", len(cards), listed, heldOut, strays)
	if 100*listed.agent < 98*listed.examples || 100*heldOut.agent < 83*heldOut.examples {
		t.Error("too few examples reach their agent")
	}
}
