package route

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/spec/card"
)

// team reads a line for each skill: "agent | name | tags | description | examples".
func team(table string) (cards []*card.Card) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		f := strings.Split(line, "|")
		for i := range f {
			f[i] = strings.TrimSpace(f[i])
		}

		if len(cards) == 0 || cards[len(cards)-1].Name != f[0] {
			cards = append(cards, &card.Card{Name: f[0]})
		}

		c := cards[len(cards)-1]
		c.Skills = append(c.Skills, card.Skill{
			ID:          f[1],
			Name:        f[1],
			Tags:        strings.Split(f[2], ","),
			Description: f[3],
			Examples:    strings.Split(f[4], ";"),
		})
	}

	return cards
}

func names(request string, cards []*card.Card) string {
	var picked []string
	for _, pick := range PickSkills(request, cards) {
		picked = append(picked, pick.Skill.Name)
	}
	return strings.Join(picked, ", ")
}

// The cards and the expected picks are model-labelled.
var teams = []struct {
	cards []*card.Card
	picks map[string]string
}{
	{team(`
		Billing | Refund an order | refunds,payments | Returns money for an order to the card it was paid with | I was charged twice
		Billing | Send invoice | invoices | E-mails a copy of an invoice | Get my invoice for March
		Shipping | Track order | parcel,delivery | Says where a parcel is | Where is my package?
		Accounts | Reset password | login,account | Unlocks an account | I cannot sign in`), map[string]string{
		"Refund my order":                         "Refund an order",
		"Where's my package":                      "Track order",
		"I was charged twice!":                    "Refund an order",
		"REFUNDING, PLEASE; AND THE INVOICES":     "Refund an order, Send invoice",
		"track the parcel then reset my password": "Track order, Reset password",
		"There is no delivery":                    "Track order",
		"Write me a poem about the sea":           "",
		"Could you please help me with this?":     "",
		"":                                        "",
	}},
	{team(`
		Venues | Find venue | wedding,hall | Lists halls that are free | A hall in Porto for 80 guests
		Caterer | Plan menu | wedding,food,catering | Proposes a menu | A vegan dinner in Porto
		Band | Book musicians | music,band | Live music for a wedding or a party | Jazz on Friday
		Library | search_books | reading | Searches the catalogue | Novels by Austen
		Tax | File return | tax | Prepares a return | My taxes for last year`), map[string]string{
		"Plan a wedding in Porto next June": "Find venue, Plan menu, Book musicians",
		"A wedding without music":           "Find venue, Plan menu",
		"Plan our wedding, but no catering": "Find venue, Book musicians",
		"Catering for our wedding":          "Plan menu",
		"Book a hall":                       "Find venue",
		"Tell me a joke about Porto":        "",
		"Book a dentist":                    "",
	}},
	{team(`
		Polyglot | Translate | translation,languages | Translates text between French, German and English | Put this in French
		Brief | summarizeDocument | summary,text | Shortens a long document | TL;DR
		CV | Résumé review | résumé,careers | Comments on a CV | Is my résumé too long?
		Web | Search | general | Looks things up on the web | Who won?
		天气 | 天气预报 | 天气 | 查询城市的天气 | 北京`), map[string]string{
		"translate this text to French":         "Translate",
		"Summarise the report and translate it": "Translate, summarizeDocument",
		"Give me a summary":                     "summarizeDocument",
		"look at my RESUME":                     "Résumé review",
		"search for otters":                     "Search",
		"明天上海的天气怎么样":                            "天气预报",
	}},
	{team(`
		Lab | Interpret blood test | laboratory,results | Explains haemoglobin, cholesterol and other values | What does high LDL mean?
		Pharmacy | Check interactions | drugs,medication | Warns of medicines that must not be taken together | Ibuprofen with warfarin
		Desk | Schedule appointment | appointments,calendar | Finds a free slot with a doctor | See a cardiologist on Monday
		IT | Repair computers | hardware | Mends the clinic's computers | The screen is black`), map[string]string{
		"My cholesterol is high, I'd like to see a doctor": "Interpret blood test, Schedule appointment",
		"can these medications interact?":                  "Check interactions",
		"Is it my LDL?":                                    "Interpret blood test",
		"Ask IT":                                           "Repair computers",
	}},
}

func TestRequestsOfOtherTradesReachTheirSkills(t *testing.T) {
	for _, team := range teams {
		for request, want := range team.picks {
			if got := names(request, team.cards); got != want {
				t.Errorf("%q picks %q, not %q", request, got, want)
			}
		}
	}

	if got := PickSkills("Refunds for orders", teams[0].cards)[0].Reason(); got != "matched: refunds, orders (in its name, tags, description)" {
		t.Errorf("the reason is %q", got)
	}
}

func TestPicksDependOnNeitherOrderNorAccentsNorFillers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		team := rapid.SampledFrom(teams).Draw(t, "team")
		request := rapid.SampledFrom(slices.Sorted(maps.Keys(team.picks))).Draw(t, "request")
		respelt := rapid.SampledFrom([]string{"", "Hi, could you please ", "\t "}).Draw(t, "filler") +
			strings.ReplaceAll(request, "e", rapid.SampledFrom([]string{"e", "é", "e\u0301", "ｅ"}).Draw(t, "e"))
		got := strings.Split(names(respelt, rapid.Permutation(team.cards).Draw(t, "cards")), ", ")
		if want := strings.Split(team.picks[request], ", "); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("%q picks %q, not %q", respelt, got, want)
		}

		for _, pick := range PickSkills(rapid.String().Draw(t, "anything"), team.cards) {
			if len(pick.Words) == 0 {
				t.Fatalf("%s was picked for no word", pick.Skill.Name)
			}
		}
	})
}

func TestOverlapsNameTheWordsThatCollide(t *testing.T) {
	if found := FindOverlaps(teams[1].cards[:2]); len(found) != 0 {
		t.Errorf("one shared tag made %+v", found)
	}

	found := FindOverlaps(append(team(`Other | Refunding | Payment,chargebacks | | `), teams[0].cards...))
	var got []string
	for _, o := range found {
		got = append(got, fmt.Sprint(o.First.Skill.Name, "/", o.Second.Skill.Name, o.Words))
	}

	if want := []string{"Refunding/Refund an order[refund payments]", "Refund an order/Track order[order]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// BenchmarkPicks plans over 1,000 skills of 60 words each, drawn from 5,000.
func BenchmarkPicks(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]string, 5000)
	for i := range vocabulary {
		for range 2 + random.IntN(3) {
			vocabulary[i] += string("bcdfghklmnprstvw"[random.IntN(16)]) + string("aeiou"[random.IntN(5)])
		}
	}

	words := func(count int) string {
		drawn := make([]string, count)
		for i := range drawn {
			drawn[i] = vocabulary[random.IntN(1+random.IntN(len(vocabulary)))]
		}
		return strings.Join(drawn, " ")
	}

	cards := make([]*card.Card, 50)
	for i := range cards {
		cards[i] = &card.Card{Name: words(1), Description: words(20)}
		for range 20 {
			cards[i].Skills = append(cards[i].Skills, card.Skill{
				Name:        words(3),
				Tags:        []string{words(4), "shared"},
				Description: words(30),
				Examples:    []string{words(22)},
			})
		}
	}

	request := words(8) + ", shared and " + words(8)
	for b.Loop() {
		if len(PickSkills(request, cards)) < len(cards) {
			b.Fatal("not every member was picked")
		}
	}
}
