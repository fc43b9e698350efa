package wish

import (
	"slices"

	"a2adesk/core/serve/demo/trip"
)

const (
	flightWords = `flights?|airfares?|plane|voos?|passage[mn]s?|aviao`
	hotelWords  = `hotels?|rooms?|accommodations?|lodging|hostels?|(?:place|somewhere|where) to (?:stay|sleep)|hoteis|` +
		`quartos?|hospedagem|pousadas?|alojamento|(?:onde|lugar para|lugar pra) (?:ficar|dormir)`
	carWords     = `cars?|suvs?|(?:mini)?vans?|vehicle|wheels|carros?|veiculo|automovel`
	pricedWords  = flightWords + `|` + hotelWords + `|` + carWords
	weatherWords = `weather|forecast|rain\w*|snow\w*|sunny|temperatures?|umbrella|(?:be|how|it) (?:cold|hot|warm)|coat|` +
		`jacket|pack|clima|(?:o|do) tempo|previsao|chuva|chov\w+|nev(?:e|ar)|temperaturas?|guarda-chuva|casaco|` +
		`(?:fazer|estar|faz) (?:frio|calor|sol|quente)`

	// farthest is more steps than any ladder has.
	farthest = 9
)

var (
	serviceWords = [trip.ServiceCount]pattern{
		trip.Flights: phrase(flightWords),
		trip.Hotel:   phrase(hotelWords),
		trip.Car:     phrase(carWords + `|driv(?:e|ing)|dirigir`),
		trip.Weather: phrase(weatherWords),
	}
	wholeTrip = phrase(`trip|holidays?|vacation|getaway|itinerary|honeymoon|break|viage[mn]s?|viajar|ferias|roteiro|` +
		`lua de mel`)

	dropped = phrase(`(?:no|without|drop|remove|cancel|skip|forget|ditch|lose|scrap|rid of|never ?mind|no need for|` +
		`(?:don'?t|do not|won'?t|no longer) (?:need|want|book)|already have|sem|tir[ae]r?|remov[ae]r?|cancel[ae]r?|` +
		`esquec[ae]r?|dispens\w+|desist\w+|nao (?:vou |vamos )?(?:precis|quer)\w+|ja (?:tenho|temos))` +
		`(?: (?:the|a|an|any|about|rental|hire|to|rent|o|os|um|de|do|mais|aluguel|alugar))* (` + pricedWords + `)`)
	kept = phrase(`(?:keep|same|manter|mantenha|mantem|mesmo) (?:the |o |os )?(?:same )?(` + pricedWords + `)`)

	priceQuestion = phrase(`how much|total|costs?|price|quanto|custa|custo|preco|valor`)
)

// priceWords has the longer phrases first.
var priceWords = []struct {
	pattern pattern
	steps   int
}{
	{
		phrase(`as cheap as possible|cheapest|lowest price|[oa]s? mais barat[oa]s?|mais barat[oa] possivel|menor preco`),
		-farthest,
	},
	{phrase(`cheaper|(?:less|too|so|bit|very) (?:expensive|pricey|dear)|too much|more affordable|save|` +
		`(?:lower|reduce|cut) (?:the )?(?:costs?|prices?|total)|downgrade|spend less|(?:cost|price|total) down|` +
		`over (?:my |our |the )?budget|` +
		`mais (?:barat[oa]s?|em conta|economic[oa]|simples)|car[oa]s?(?: demais)?|economizar|baratear|gastar menos|` +
		`(?:baix|reduz|diminu|cort)\w+ (?:os? )?(?:precos?|custos?|valor|total|gastos)`), -1},
	{phrase(`cheap|cheaply|(?:on a|low|tight|small)[ -]budget|shoestring|low[ -]cost|affordable|inexpensive|hostels?|` +
		`backpack\w*|barat[oa]s?|baratinh[oa]|gastando pouco|mochilao|em conta`), -farthest},
	{phrase(`luxury|luxurious|splurge|the best|top[ -]end|luxo|luxuos[oa]|o melhor`), farthest},
	{phrase(`better|nicer|fancier|fancy|upgrade|more (?:comfortable|upscale|expensive)|bigger|larger|melhor|melhores|` +
		`melhor[ae]r?|mais (?:confort\w+|chique)|maior`), 1},
}

var (
	budgetAdjective = phrase(`budget (?:trip|hotels?|flights?|car|weekend|holiday)`)
	beforeNegated   = ending(`(?:not|nothing|no|anything|nada|nao|sem)(?: too| so| very| de| muito| tao| precisa ser)?`)
	// These show that "better" is said of an idea, as in "April would be better".
	beforeOpinion = ending(`be|is|'s|'d|had|works?|sounds?|seria|pensando|acho`)
	afterOpinion  = opening(`ir|ficar|sair|voltar|nao|mudar|trocar|em|yet|idea|go|stay|make it`)
	dearer        = phrase(`mais car[oa]s?`)
	// alsoService is a clause that only adds a service to the one before, as in "cheaper flights and hotel".
	alsoService = opening(`(?:,|and|e) (?:the |a |o )?(` + pricedWords + `) ?(?:$|[,.!]|too|and|e |tambem)`)
)

func serviceOf(words string) trip.Service {
	return trip.Service(slices.IndexFunc(serviceWords[:], func(p pattern) bool { return p().MatchString(words) }))
}

// noteServices notes what a text is about, and leaves the words for the other readers.
func (r *Reading) noteServices(t *text) {
	// A first request that opens with something else, as in "Rome in May, with a car", is for a whole trip.
	opening := t.clauseOf(span{})
	opensWithService := r.Hotel != ""

	for service, words := range serviceWords {
		matches := t.find(words)
		if len(matches) > 0 {
			r.Named[service] = true
			opensWithService = opensWithService || matches[0].start < opening.end
		}
	}

	isFirstText := r.messages == 1 && !r.isFollowUp
	r.isWholeTrip = r.isWholeTrip || t.has(wholeTrip) || (isFirstText && !opensWithService)
}

// IsOnlyAbout reports whether the turn speaks of one service, and not of a whole trip.
func (r *Reading) IsOnlyAbout(service trip.Service) bool {
	var named [trip.ServiceCount]bool
	named[service] = true

	return r.Named == named && !r.isWholeTrip
}

// namesSeveral reports whether the text names more than one service that has a price.
func (r *Reading) namesSeveral() bool {
	first := slices.Index(r.Named[:trip.Weather], true)
	return first >= 0 && slices.Contains(r.Named[first+1:trip.Weather], true)
}

// readPrices reads "cheaper" and "better", each for the services in its own clause, or else for all.
func (r *Reading) readPrices(t *text) {
	var isKept [trip.ServiceCount]bool
	for _, m := range t.takeAll(kept) {
		isKept[serviceOf(m.groups[1])] = true
	}

	var forAll int
	note := func(m match, steps int) {
		r.isUnderstood = true
		services := servicesAround(t, m.span)
		if len(services) == 0 {
			forAll = steps
		}

		for _, service := range services {
			if !isKept[service] && r.Steps[service] == 0 {
				r.Steps[service] = steps
			}
		}
	}

	for _, m := range t.takeAll(dearer) {
		note(m, 1)
	}
	for _, m := range t.find(budgetAdjective) {
		note(m, -farthest)
	}
	for _, words := range priceWords {
		for _, m := range t.takeAll(words.pattern) {
			switch {
			case words.steps > 0 && t.follows(m.span, beforeNegated):
				note(m, -1)
			case words.steps > 0 && t.follows(m.span, beforeOpinion), words.steps > 0 && t.precedes(m.span, afterOpinion):
			default:
				note(m, words.steps)
			}
		}
	}

	// In "the hotel is too dear, find something cheaper", the second clause is about the hotel too.
	if forAll == 0 || slices.ContainsFunc(r.Steps[:], func(steps int) bool { return steps*forAll > 0 }) {
		return
	}

	for service := range trip.Weather {
		if !isKept[service] && r.Steps[service] == 0 {
			r.Steps[service] = forAll
		}
	}
	r.Steps[trip.Car] = min(r.Steps[trip.Car], 1) // The dearest car is a van, which is no luxury.
}

// servicesAround returns the services with a price that a span's clause names.
func servicesAround(t *text, s span) (services []trip.Service) {
	clause := t.clauseOf(s)
	for service := range trip.Weather {
		if serviceWords[service]().MatchString(t.folded[clause.start:clause.end]) {
			services = append(services, service)
		}
	}

	if found := alsoService().FindStringSubmatch(t.folded[clause.end:]); found != nil && len(services) > 0 {
		services = append(services, serviceOf(found[1]))
	}

	return services
}

// readServices reads which services are wanted, and the questions about the plan.
func (r *Reading) readServices(t *text) {
	var isDropped [trip.ServiceCount]bool
	for _, m := range t.find(dropped) {
		// In Portuguese, "no hotel" is "at the hotel".
		if r.Language == trip.English || m.groups[0][:3] != "no " {
			t.take(m.span)
			isDropped[serviceOf(m.groups[1])] = true
			r.isUnderstood = true
		}
	}

	for service, words := range serviceWords {
		isWanted := t.takes(words)
		r.isUnderstood = r.isUnderstood || isWanted
		if isWanted || isDropped[service] {
			r.Wants[service].IsDropped = isDropped[service]
		}
	}

	// "Lisbon without a car" is a whole trip.
	r.isWholeTrip = r.isWholeTrip || (!r.isFollowUp && slices.Contains(isDropped[:], true))
	r.AsksPrice = t.takes(priceQuestion) && !r.Said[Budget] && r.Steps == [trip.ServiceCount]int{}
	r.isUnderstood = r.isUnderstood || r.AsksPrice || t.has(recap)
}
