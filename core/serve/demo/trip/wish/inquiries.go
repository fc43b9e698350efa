package wish

import "slices"

var (
	// inquiry opens a question about the plan, and proposal one that suggests a change to it.
	inquiry = newPattern(`^(?:(?:and|so|ok|e|mas),? )?(?:what|which|when|where|who|why|how|is|are|does|do (?:we|i|they)|` +
		`will|has|qual|quais|quando|onde|quem|por que|a? ?que horas|o que|como|o hotel|o voo|o carro)\b`)
	proposal = phrase(`about|if|would|possible|instead|much|cheap\w*|better|there|ok|okay|fine|expensive|too|tal|se|` +
		`possivel|seria|fica|ficaria|barat\w+|melhor|car[oa]|pode|poderia|mais|menos|para \d+|for \d+`)
	statement = newPattern(`^(?:\w+,? )?o (?:hotel|voo|carro)[^?]*$`)

	planQuestion = phrase(`land|arrive|leave|stay|staying|back|far|long|included|breakfast|cheg\w+|sai\w*|volt\w+|` +
		`distancia|inclu\w+|cafe`)
	recap = phrase(`summary|recap|calendar|resumo|calendario|the plan|o plano|itinerary|roteiro`)
)

// isInquiry tells "what do we do on Friday?" from "what about Friday?".
func (r *Reading) isInquiry(t *text) bool {
	return r.isFollowUp && r.open == nil && t.has(inquiry) && !t.has(proposal) && !t.has(statement)
}

// readInquiry changes nothing. A question about the plan is answered by saying the plan again.
func (r *Reading) readInquiry(t *text, long []mention) {
	r.takeDates(t)
	r.takeShortNames(t, long)
	for _, p := range preferences {
		r.isUnderstood = t.takes(p.pattern) || r.isUnderstood
	}
	for _, words := range serviceWords {
		r.isUnderstood = t.takes(words) || r.isUnderstood
	}

	r.AsksPrice = t.takes(priceQuestion)
	r.isUnderstood = t.takes(planQuestion) || r.isUnderstood || r.AsksPrice || t.has(recap)
	r.readUnread(t)
}

var wantedThing = phrase(`(?:an?|some|uma?) ([a-z]+)`)

// withoutOthersDates keeps "a restaurant on Friday", or anything else that nobody arranges, from moving the trip.
func (r *Reading) withoutOthersDates(t *text, when timing) timing {
	if !r.isFollowUp || r.open != nil {
		return when
	}

	isAnothers := func(m moment) bool {
		clause := t.clauseOf(m.span)
		isUnknownThing := func(thing match) bool {
			return thing.start >= clause.start && thing.end <= m.start && !isFiller(thing.groups[1])
		}
		return t.clauseHas(m.span, extra) || slices.ContainsFunc(t.find(wantedThing), isUnknownThing)
	}

	when.moments = slices.DeleteFunc(when.moments, isAnothers)
	return when
}
