package team_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// wishes is a model of what the user has asked of the party so far.
type wishes struct {
	guests   int
	city     string
	diet     string
	hasMusic bool
}

// drawFollowUp changes the wishes, and returns the words for that, with the members that those words name.
func (w *wishes) drawFollowUp(t *rapid.T) (text string, named []string) {
	guests := rapid.SampledFrom([]int{20, 30, 40}).Draw(t, "guests")
	city := rapid.SampledFrom([]string{"Bergen", "Rome"}).Draw(t, "city")
	diet := rapid.SampledFrom([]string{"vegan", "roast"}).Draw(t, "diet")

	switch rapid.IntRange(0, 7).Draw(t, "kind") {
	case 0:
		w.guests = guests
		return fmt.Sprint("Seat ", guests), []string{"Venue"}
	case 1:
		w.city = city
		return "A hall in " + city, []string{"Venue"}
	case 2:
		w.diet = diet
		return "Make it " + diet, []string{"Catering"}
	case 3:
		w.guests, w.diet = guests, diet
		return fmt.Sprintf("Seat %d, and make it %s", guests, diet), []string{"Venue", "Catering"}
	case 4:
		w.hasMusic, w.city = true, city
		return "A band in " + city, []string{"Music"}
	case 5:
		w.hasMusic = false
		return "No music", nil
	case 6:
		w.guests = guests
		return fmt.Sprint("Make that for ", guests), []string{"Venue", "Catering", "Music"}
	default:
		return "Tell me a joke", []string{"Venue", "Catering", "Music"}
	}
}

// inputs returns what each member's result depends on, besides the words that it is sent.
func (w *wishes) inputs() map[string]string {
	quoted := fmt.Sprint(w.guests, w.diet)
	if w.hasMusic {
		quoted += w.city
	}

	return map[string]string{
		"Venue":    fmt.Sprint(w.guests, w.city),
		"Catering": fmt.Sprint(w.guests),
		"Music":    w.city,
		"Quote":    quoted,
	}
}

func (w *wishes) results() string {
	want := []string{
		fmt.Sprintf(`{"city":%q,"guests":%d,"hall":{"price":%d}}`, w.city, w.guests, 10*w.guests),
		fmt.Sprintf(`{"heads":%d,"menu":{"diet":%q,"price":%d}}`, w.guests, w.diet, 20*w.guests),
	}

	total := 30 * w.guests
	if w.hasMusic {
		total += 500
		want = append(want, fmt.Sprintf(`{"band":{"from":%q,"price":500,"style":""},"city":%[1]q}`, w.city))
	}

	return strings.Join(append(want, fmt.Sprintf(`{"total":%d}`, total)), "\n")
}

func shownData(view team.View) string {
	var shown []string
	for i := range view.Steps {
		for _, result := range view.Steps[i].Results() {
			for _, part := range result.Parts {
				if data, err := jsondoc.Parse(part.Content); err == nil {
					shown = append(shown, data.SortedString())
				}
			}
		}
	}
	return strings.Join(shown, "\n")
}

func TestAfterAnyFollowUpsTheResultsAgreeAndNothingWasSentNeedlessly(test *testing.T) {
	c := newParty(test)

	rapid.Check(test, func(t *rapid.T) {
		c.last = nil
		c.say(firstRequest, firstPlan)
		w := wishes{guests: 20, city: "Bergen"}

		for range rapid.IntRange(1, 5).Draw(t, "turns") {
			before := w.inputs()
			text, named := w.drawFollowUp(t)

			fails := len(named) == 1 && rapid.IntRange(0, 4).Draw(t, "fails") == 0
			for _, a := range c.agents {
				if fails && a.Name == named[0] {
					a.AnswerNextWith(teamtest.Fails("Not now"))
				}
			}

			view := c.say(text, "")
			if fails {
				view = c.retry(strings.ToLower(named[0]), "")
			}

			if got := shownData(view); got != w.results() || len(view.DescribeMissing()) > 0 {
				t.Fatalf("after %q, %s shows\n%s\nand not\n%s", text, roles(view), got, w.results())
			}

			for _, a := range c.agents {
				allowed := strings.Count(strings.Join(named, " "), a.Name)
				if w.inputs()[a.Name] != before[a.Name] || (fails && a == c.Quote) {
					allowed++
				}
				if sent := c.news(a); len(sent) > allowed {
					t.Fatalf("for %q, %s was sent %q", text, a.Name, sent)
				}
			}
		}
	})
}
