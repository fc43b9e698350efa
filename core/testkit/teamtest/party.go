package teamtest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// Party is a team that plans a party. Its members remember what they are told in each context, so they can hold
// a conversation. Each reads only some words, and learns the rest from settled values.
type Party struct {
	// Venue reads "for 20", "seat 20", "in Oslo" and "cheaper".
	Venue *Agent
	// Catering reads "for 20", "vegan", "roast" and "cheaper". Its own name for the guests is heads.
	Catering *Agent
	// Music reads "in Oslo", "band", "jazz" and "folk". It has "cheaper" as a tag.
	Music *Agent
	// Quote adds up the prices of the others' hall, menu and band.
	Quote *Agent
}

// PartyFile is the rest of the party's team file, after its members.
const PartyFile = "fallback: [Venue, Catering]\nfinally: Quote\n"

// NewParty returns the members, which have yet to be served.
func NewParty() Party {
	const (
		guests = `"guests":{"type":"integer"}`
		heads  = `"heads":{"type":"integer","x-shared":"guests"}`
		city   = `"city":{"type":"string"}`
		hall   = `"hall":{"type":"object"}`
		menu   = `"menu":{"type":"object"}`
		band   = `"band":{"type":"object"}`
	)

	return Party{
		Venue: &Agent{
			Name: "Venue", Tags: []string{"party", "hall", "seat", "cheaper"},
			Input: object(guests, city), Output: object(guests, city, hall),
			Turns: []Turn{planner(`for (?P<guests>\d+)|seat (?P<guests>\d+)|\bin (?P<city>\w+)|(?P<thrift>cheaper)`, hallFor)},
		},
		Catering: &Agent{
			Name: "Catering", Tags: []string{"party", "vegan", "roast", "cheaper"},
			Input: object(heads), Output: object(heads, menu),
			Turns: []Turn{planner(`for (?P<heads>\d+)|(?P<diet>vegan|roast)|(?P<thrift>cheaper)`, menuFor)},
		},
		Music: &Agent{
			Name: "Music", Tags: []string{"band", "jazz", "folk", "cheaper"},
			Input: object(city), Output: object(city, band),
			Turns: []Turn{planner(`\bin (?P<city>\w+)|(?P<style>jazz|folk)|band|cheaper`, bandFor)},
		},
		Quote: &Agent{
			Name: "Quote", Tags: []string{"total"},
			Input: object(guests, hall, menu, band), Output: object(`"total":{"type":"integer"}`),
			Turns: []Turn{Decides(quote)},
		},
	}
}

// Agents returns the members in the order of the team's file.
func (p Party) Agents() []*Agent { return []*Agent{p.Venue, p.Catering, p.Music, p.Quote} }

func object(properties ...string) string {
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `}}`
}

// facts are what a member knows in one context.
type facts map[string]string

// planner answers from the data and the words of all the messages in a context. The words that it reads are the
// named groups of a pattern. It rejects a message with neither.
func planner(pattern string, plan func(facts) string) Turn {
	words := regexp.MustCompile("(?i)" + pattern)

	var mu sync.Mutex
	byContext := map[string]facts{}

	return Decides(func(message *protocol.Message) Turn {
		data := dataIn(message)
		matches := words.FindAllStringSubmatch(message.Text(), -1)
		if data == nil && matches == nil {
			return Rejects("That is not for me")
		}

		mu.Lock()
		defer mu.Unlock()

		if byContext[message.ContextID] == nil {
			byContext[message.ContextID] = facts{"guests": "10", "heads": "10", "city": "Oslo"}
		}

		known := byContext[message.ContextID]
		for _, m := range data.Members() {
			known[m.Key] = m.Value.Text()
		}
		for _, match := range matches {
			for i, name := range words.SubexpNames() {
				if name != "" && match[i] != "" {
					known[name] = match[i]
				}
			}
		}

		return GivesData(plan(known))
	})
}

func dataIn(message *protocol.Message) *jsondoc.Value {
	for _, part := range message.Parts {
		if part.Kind == protocol.DataPart {
			return jsondoc.MustParse(part.Content)
		}
	}
	return nil
}

// price is for a number of guests. It is halved once the member has been asked for something cheaper.
func (f facts) price(each int, guests string) int {
	count, _ := strconv.Atoi(guests)
	if f["thrift"] != "" {
		return count * each / 2
	}
	return count * each
}

func hallFor(f facts) string {
	const format = `{"guests":%s,"city":%q,"hall":{"price":%d}}`
	return fmt.Sprintf(format, f["guests"], f["city"], f.price(10, f["guests"]))
}

func menuFor(f facts) string {
	return fmt.Sprintf(`{"heads":%s,"menu":{"diet":%q,"price":%d}}`, f["heads"], f["diet"], f.price(20, f["heads"]))
}

func bandFor(f facts) string {
	return fmt.Sprintf(`{"city":%q,"band":{"from":%[1]q,"style":%q,"price":500}}`, f["city"], f["style"])
}

func quote(message *protocol.Message) Turn {
	total := 0
	for _, m := range dataIn(message).Members() {
		price, _ := strconv.Atoi(m.Value.Get("price").Text())
		total += price
	}

	return Gives(
		protocol.Part{Content: fmt.Sprint("## Total ", total)},
		protocol.Part{Kind: protocol.DataPart, Content: fmt.Sprintf(`{"total":%d}`, total)},
		protocol.Part{Kind: protocol.FilePart, Filename: "quote.txt", MediaType: "text/plain", Content: "Thank you"},
	)
}
