package itinerary

import (
	"math"

	"a2adesk/core/serve/demo/trip"
)

// totals adds the prices up, and holds the sum against the budget.
func (p Plan) totals() string {
	if p.Total == 0 {
		return ""
	}

	l := p.request.Language
	var items []string
	for service := range trip.ServiceCount {
		if price := p.request.Parts.priceOf(service); price > 0 {
			items = append(items, service.Name(l)+" "+l.Dollars(price))
		}
	}

	text := "**Total " + l.Dollars(p.Total) + "**: " + l.And(items) + "."
	if p.Travellers > 1 {
		text += l.Sayf(" That is %s each.", " São %s por pessoa.", l.Dollars(p.Total/float64(p.Travellers)))
	}

	return text + p.againstBudget()
}

func (p Plan) againstBudget() string {
	if p.Budget == 0 {
		return ""
	}

	l := p.request.Language
	budget := l.Dollars(p.Budget)
	gap := l.Dollars(math.Abs(p.Budget - p.Total))
	if p.Total <= p.Budget {
		return l.Sayf(" It leaves **%s** of the budget of %s.", " Sobram **%s** do orçamento de %s.", gap, budget)
	}

	text := l.Sayf(" It is **%s over** the budget of %s.", " Fica **%s acima** do orçamento de %s.", gap, budget)
	_, lowest := p.request.Parts.total()
	if lowest == p.Total {
		return text + l.Say(" Nothing cheaper is on offer.", " Não há nada mais barato.")
	}

	return text + l.Sayf(" Ask for the cheapest, at %s.", " Peça o mais barato, por %s.", l.Dollars(lowest))
}
