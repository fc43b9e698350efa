package wish

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

var (
	beforeOrigin = ending(`(?:from|out of|leaving|leave|departing|depart|ex|de|da|desde|` +
		`(?:live|living|based|am|i'm|we're|are|starting|start) in|(?:moro|moramos|estou|estamos|vivo|^to) (?:em|no|na)|` +
		`(?:origin|origem|departure|partida|saida)(?: city)?(?: is| to| e| para| em)?)(?: the| o)?`)
	// beforePortugueseOrigin is a verb in English.
	beforePortugueseOrigin = ending(`dos?`)
	beforeHome             = ending(`(?:back|return|returning|home) to|(?:voltando|volta|voltar) (?:para|pra|a)`)
	// beforeTopic has the phrases in which "de" means "of" rather than "from".
	beforeTopic = ending(`(?:tempo|clima|previsao|centro|cidade|hotel|hoteis|perto|aeroporto|roteiro|praias?|` +
		`ilha|destino) d[aeo]`)
	beforeRefused = ending(`(?:instead of|rather than|not|forget|forget about|nao|esquece|esqueca|` +
		`(?:em vez|ao inves|no lugar) d[aeo])(?: to| in| from| para| o)?`)
	beforeStopover = ending(`via|through|(?:stop|stopover|layover) in|(?:escala|parada|conexao) em|passando por`)
	routeGap       = newPattern(`^ ?(?:to|-+>?|>|para|pra|pro|a|ate|para o|x) ?$`)
	beforeReplaced = ending(`(?:change|switch|swap|move|mud[ae]r?|tro(?:ca|que|car))(?: it)? (?:from|de|do)`)

	elsewhere = phrase(`(from |de )?(?:elsewhere|(?:somewhere|anywhere|someplace) (?:else|\w*(?:warm|sunn|cold|hot)\w*)|` +
		`(?:another|a different) (?:city|place|destination|country)|outr[oa] (?:lugar|cidade|destino|pais)|` +
		`lugar mais (?:quente|frio)|change (?:the )?(?:destination|city)|(?:mud|troc)\w+ (?:o |de )?destino)`)
)

// setPlaces gives each mention its role.
func (r *Reading) setPlaces(t *text, mentions []mention) {
	slices.SortFunc(mentions, func(a, b mention) int { return a.start - b.start })

	byTopic := r.sortMentions(t, mentions)

	for _, m := range t.takeAll(elsewhere) {
		q := Question{Topic: Destination, Text: r.Language.Say("Which city, then?", "Para qual cidade, então?")}
		if m.groups[1] != "" && !t.follows(m.span, beforeChange) {
			q = Question{Topic: Origin, Text: r.Language.Say("Which city do you leave from?", "De qual cidade você sai?")}
		}
		r.doubt(q)
	}

	// "Starting in Rome" is where a trip goes, if nothing else is.
	if origins := byTopic[Origin]; len(mentions) == 1 && len(origins) == 1 && r.Destination == nil {
		if t.follows(origins[0].span, beforeTour) {
			byTopic[Destination], byTopic[Origin] = origins, nil
		}
	}

	r.setOneOf(t, Destination, byTopic[Destination], r.Destination)
	r.setOneOf(t, Origin, byTopic[Origin], r.Origin)

	// Two airports' codes ask for a flight.
	isAirport := func(m mention) bool { return m.Place != nil && t.asTyped(m.span) == m.Place.Airport }
	if len(mentions) == 2 && isAirport(mentions[0]) && isAirport(mentions[1]) && r.End == 0 && !t.has(wholeTrip) {
		r.OneWay = true
	}
}

// sortMentions returns the destinations and the origins, and leaves out the mentions that are neither.
func (r *Reading) sortMentions(t *text, mentions []mention) (byTopic [topicCount][]mention) {
	for i, m := range mentions {
		switch {
		case t.follows(m.span, beforeRefused) || t.follows(m.span, beforeReplaced):
		case t.follows(m.span, beforeStopover):
			r.extras = append(r.extras, r.Language.Say("a stop in ", "uma parada em ")+t.quote(m.span))
		case t.follows(m.span, beforeHome) && (len(mentions) > 1 || (r.Destination != nil && m.Place == r.Route().From)):
			byTopic[Origin] = append(byTopic[Origin], m)
		case m.IsArea && r.isFollowUp && r.isInArea(t.asTyped(m.span)):
		default:
			topic := r.roleOf(t, m, mentions[i+1:])
			byTopic[topic] = append(byTopic[topic], m)
		}
	}

	return byTopic
}

// isInArea reports whether the destination is in a country that the text names.
func (r *Reading) isInArea(name string) bool {
	return r.Destination != nil && place.FindIn(r.Destination.Name, place.Areas(name)).Place == r.Destination
}

var (
	beforeChange = ending(`mud\w+|troc\w+`)
	beforeTour   = ending(`start(?:ing)? in|(?:dias|noites|semanas?) de`)
)

func (r *Reading) roleOf(t *text, m mention, later []mention) Topic {
	startsRoute := len(later) > 0 && later[0].start > m.end && routeGap().MatchString(t.folded[m.end:later[0].start])
	isReplaced := r.isFollowUp && m.Place == r.Destination

	switch {
	case t.follows(m.span, beforeTopic):
		return Destination
	case r.Language == trip.Portuguese && t.follows(m.span, beforePortugueseOrigin):
		return Origin
	case t.follows(m.span, beforeOrigin), startsRoute && !isReplaced:
		return Origin
	case r.isAnswering(Origin) && !t.follows(m.span, beforePlace):
		return Origin
	default:
		return Destination
	}
}

// setOneOf sets a topic to the one place among some mentions that is meant, and asks if there are several.
func (r *Reading) setOneOf(t *text, topic Topic, mentions []mention, current *place.Place) {
	// These are the less likely to be meant, in order.
	for _, isWeak := range []func(mention) bool{
		func(m mention) bool { return m.IsArea },
		func(m mention) bool { return current != nil && m.Place == current && !t.has(addsPlace) },
		func(m mention) bool { return !m.IsKnown() && !t.follows(m.span, beforeSurePlace) },
		func(m mention) bool { return m.IsKnown() && !m.IsFamous() && !t.follows(m.span, beforeListed) },
	} {
		strong := slices.DeleteFunc(slices.Clone(mentions), isWeak)
		if len(strong) == 0 {
			continue
		}

		for _, m := range mentions {
			if isWeak(m) && !m.IsFamous() && m.Place != current {
				r.unread = append(r.unread, t.quote(m.span))
			}
		}
		mentions = strong
	}

	var places []*place.Place
	for _, m := range mentions {
		if !m.IsKnown() || m.Place == nil {
			r.setPlace(topic, t.asTyped(m.span), m.Match)
			return
		}
		if !slices.Contains(places, m.Place) {
			places = append(places, m.Place)
		}
	}

	isAdded := len(places) == 1 && current != nil && places[0] != current && t.follows(mentions[0].span, beforeAdded)
	if isAdded {
		places = []*place.Place{current, places[0]}
	}

	if len(places) > 1 {
		r.askWhich(topic, r.Language.Say("I plan one city at a time.", "Eu planejo uma cidade por vez."), places)
	} else if len(places) == 1 {
		r.setPlace(topic, t.asTyped(mentions[0].span), mentions[0].Match)
	}
}

var (
	addsPlace    = phrase(`both|as well as|and then|e depois`)
	beforeAdded  = ending(`add|also visit|also see|(?:add|plus) \w+ (?:days?|nights?) in|inclua|incluir|adicione`)
	beforeListed = ending(`to|in|and|or|then|para|em|e|ou|depois`)
)

// setPlace takes a place, or asks about a name that stands for none or for several.
func (r *Reading) setPlace(topic Topic, name string, found place.Match) {
	l := r.Language

	switch {
	case found.Place != nil:
		var note string
		if found.IsGuess || (name != "" && !found.IsFamous() && !strings.Contains(name, ",")) {
			note = l.Sayf("%s is taken as %s.", "Entendi %s como %s.", quote(name), found.Place.FullName(l))
		}

		r.say(topic, note)
		if topic == Origin {
			r.Origin = found.Place
		} else {
			r.Destination = found.Place
		}
	case found.IsArea:
		r.askWhich(topic, l.Sayf("%s has many cities.", "%s tem muitas cidades.", quote(name)), found.Choices)
	case found.IsKnown():
		r.askWhich(topic, l.Sayf("More than one place is called %s.", "Há mais de um lugar chamado %s.", quote(name)),
			found.Choices)
	default:
		r.askAboutUnknown(topic, name)
	}
}

func (r *Reading) askWhich(topic Topic, reason string, choices []*place.Place) {
	l := r.Language
	choices = choices[:min(len(choices), len(ordinalNames))]

	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = choice.NameIn(l) + " (" + choice.Country.NameIn(l) + ")"
		if len(choices) > 1 && choices[0].Country == choices[1].Country {
			names[i] = choice.NameIn(l)
		}
	}

	r.doubt(Question{Topic: topic, Choices: choices, Text: reason + l.Sayf(" Do you mean %s?", " Seria %s?", l.Or(names))})
}

func (r *Reading) askAboutUnknown(topic Topic, name string) {
	l := r.Language
	reason := l.Sayf("I know no place called %s.", "Não conheço nenhum lugar chamado %s.", quote(name))

	if suggested := place.Suggest(name); suggested != nil {
		r.askWhich(topic, reason, []*place.Place{suggested})
		return
	}

	r.doubt(Question{
		Topic: topic,
		Text:  reason + l.Say(" Which larger city is nearest?", " Qual é a cidade grande mais próxima?"),
	})
}

// setAside reads the place and the days of a question such as "will it rain in Porto on Friday?".
func (r *Reading) setAside(t *text, mentions []mention, when timing) {
	other := *r
	other.setPlaces(t, mentions)
	r.doubts[Destination] = other.doubts[Destination]
	if other.Destination != r.Destination {
		r.Aside.Place = other.Destination
	}

	if len(when.moments) > 0 {
		first := when.moments[0]
		r.Aside.Start, r.Aside.End = first.resolve(r.calendarFrom(r.Start))
		if first.kind == weekdayMoment {
			r.Aside.Start = r.Start.Next(first.weekday)
		}
		r.Aside.End = cmp.Or(r.Aside.End, r.Aside.Start)
	}
}
