package demo

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/wish"
	"a2adesk/core/serve/host"
)

// budgetShares is the part of a budget that each service keeps within, since none knows what the others cost.
var budgetShares = [trip.ServiceCount]float64{trip.Flights: 0.6, trip.Hotel: 0.3, trip.Car: 0.1}

// tripTask is a specialist's task, once all that it needs is known.
type tripTask struct {
	*task
	*wish.Reading
	service trip.Service
	before  wish.Trip

	// remarks hold for as long as the result does, and go into it. asides answer this turn's text alone.
	remarks []string
	asides  []string
	isDone  bool
}

func (t *tripTask) notUnderstood() string {
	hint := t.Language.Say(
		"I found nothing to change in that. Try “make it cheaper”, “one more night” or another city.",
		"Não encontrei nada para mudar. Tente “mais barato”, “mais uma noite” ou outra cidade.")

	return strings.Join(append(t.Leftovers(), hint), " ")
}

// isDropped reports whether the service is not wanted.
func (t *tripTask) isDropped() bool {
	return t.Wants[t.service].IsDropped
}

// basis returns the values that a service works from.
func (t *tripTask) basis() offer.Basis {
	basis := offer.Basis{Destination: t.Destination.ID(), Start: t.Start, End: t.End}
	if t.service != trip.Weather {
		basis.Travellers = t.Party()
		basis.Budget = t.Total(t.Budget)
	}
	if t.service == trip.Flights {
		basis.Origin = t.Route().From.ID()
	}
	return basis
}

// shared adds what is known that only other services use, since they may not have been sent the text that said it.
func (t *tripTask) shared() offer.Basis {
	basis := t.basis()
	basis.Travellers = cmp.Or(basis.Travellers, t.Travellers)
	basis.Budget = t.Total(t.Budget)
	if t.Origin != nil {
		basis.Origin = t.Origin.ID()
	}
	return basis
}

// choice returns the part of a result that every service has.
func (t *tripTask) choice(price, lowestPrice float64) offer.Choice {
	return offer.Choice{Basis: t.basis(), Price: price, LowestPrice: lowestPrice, Remarks: t.allRemarks()}
}

func (t *tripTask) allRemarks() []string {
	topics := []wish.Topic{wish.Destination, wish.Dates}
	if t.service != trip.Weather {
		topics = append(topics, wish.Travellers, wish.Budget)
	}
	if t.service == trip.Flights {
		topics = append(topics, wish.Origin)
	}

	return slices.Concat(t.Notes(topics...), t.remarks)
}

// choose picks a position on a ladder that has an offer that fits. It starts from the last choice or else the usual
// one, keeps within the limits, and then goes cheaper or dearer if that was asked for.
func (t *tripTask) choose(ladder offer.Ladder, usual int) (position int, lowestPrice float64) {
	l := t.Language
	want := &t.Wants[t.service]

	position = ladder.Nearest(usual)
	if want.Rank > 0 {
		position = ladder.Nearest(want.Rank - 1)
	}
	if budget := t.Total(t.Budget); budget > 0 && !want.IsFirm {
		position = ladder.Within(position, budget*budgetShares[t.service])
	}

	steps := t.Steps[t.service]
	if steps > 0 && t.IsFollowUp() && want.Limit == t.before.Wants[t.service].Limit {
		want.Limit = wish.Amount{}
	}

	limit := t.Total(want.Limit)
	if limit > 0 {
		position = ladder.Within(position, limit)
	}

	if steps != 0 {
		moved := ladder.Climb(position, steps)
		if limit > 0 {
			moved = ladder.Within(moved, limit)
		}

		t.describeMove(steps, ladder[moved].Price-ladder[position].Price)
		position = moved
		want.Rank = moved + 1
		want.IsFirm = steps > 0
	}

	if limit > 0 && ladder[position].Price > limit {
		t.remarks = append(t.remarks, l.Sayf(
			"%s: nothing is within %s, so this is the cheapest.", "%s: nada cabe em %s, então esta é a opção mais barata.",
			trip.Capitalize(t.service.Name(l)), l.Dollars(limit)))
	}

	return position, ladder[ladder.Nearest(0)].Price
}

func (t *tripTask) describeMove(steps int, difference float64) {
	l := t.Language

	switch {
	case !t.IsFollowUp():
	case difference < 0:
		t.asides = append(t.asides, l.Sayf("That saves %s.", "A economia é de %s.", l.Dollars(-difference)))
	case difference > 0:
		t.asides = append(t.asides, l.Sayf("That adds %s.", "São %s a mais.", l.Dollars(difference)))
	case steps < 0:
		t.asides = append(t.asides, l.Say("Nothing cheaper is on offer.", "Não há nada mais barato."))
	default:
		t.asides = append(t.asides, l.Say("Nothing better is on offer.", "Não há nada melhor."))
	}
}

// period writes the trip's dates, and party its size.
func (t *tripTask) period() string {
	return t.Language.Period(t.Start, t.End, trip.DateOf(time.Now()))
}

func (t *tripTask) party() string {
	return t.Language.Count(t.Party(), "traveller", "viajante")
}

// summarize streams what was understood, in bold, and what was found.
func (t *tripTask) summarize(understood, found string) {
	if t.ChangesNothing() && !t.AsksPrice && len(t.asides) == 0 {
		t.asides = append(t.asides, t.Language.Say("Nothing changes here.", "Nada muda aqui."))
	}

	sentences := slices.Concat([]string{found}, t.asides, t.allRemarks(), t.Leftovers())
	markdown := "**" + trip.Escape(understood) + ":** " + trip.Escape(strings.Join(sentences, " "))
	t.streamWords(markdown+" *"+sampleNoteIn(t.Language)+".*", wordsPerTripChunk)
}

// wordsPerTripChunk keeps a trip's longer answers to about a second.
const wordsPerTripChunk = 4

func sampleNoteIn(l trip.Language) string {
	return l.Say(sampleNote, "Dados de exemplo de um agente de demonstração")
}

// deliver sends a specialist's result, after which its task completes.
func deliver[T any](t *tripTask, name string, result T) {
	t.sendArtifact(name, host.NewDataPart(encodeSample(result)))
	t.isDone = true
}

// stringIn returns a field of an input, or what was known before.
func stringIn(input *jsondoc.Value, field, before string) string {
	if value := input.Get(field); value != nil {
		return value.Str()
	}
	return before
}
