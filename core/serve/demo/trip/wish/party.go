package wish

import "strings"

const (
	peopleWords = `people|persons?|adults?|travell?ers?|passengers?|guests?|pax|of us|guys|lads|` +
		`ladies|women|men|folks|pessoas?|adult[oa]s?|` +
		`viajantes?|passageir[oa]s?|hospedes?`
	childWords = `kids?|child|children|sons?|daughters?|teens?|teenagers?|toddlers?|bab(?:y|ies)|infants?|boys?|girls?|` +
		`criancas?|filh[oa]s?|bebes?|adolescentes?`
	friendWords = `friends?|colleagues?|co-?workers?|mates?|buddies|students?|others|amig[oa]s?|colegas?|alun[oa]s?`
	familyWords = `wife|husband|partner|spouse|girlfriend|boyfriend|fiancee?|mother|father|mum|mom|dad|sisters?|` +
		`brothers?|boss|cousins?|grandm\w+|grandfather|grandpa|(?:grand)?parents|in-laws|` +
		`espos[ao]|mulher|marido|namorad[oa]|noiv[oa]|companheir[oa]|mae|pais?|irma[os]*|chefe|sogr[oa]s?|avos?|prim[oa]s?`
	ownerExpr = `(?:(my|our|her|his|the|meus?|minhas?|noss[oa]s?|[oa]s) )?`
)

var (
	ages = phrase(`(?:aged?|ages) \d+(?:(?:,| and) \d+)*|\d+[ -]years?[ -]old|(?:de )?\d+(?:(?:,| e) \d+)* anos`)
	// group is a number that counts everybody.
	group = phrase(`(?:family|group|party|team|familia|grupo|equipe|time) (?:of|de|com) ` + numberExpr +
		`(?: (?:people|pessoas))?`)
	morePeople = phrase(countExpr + ` (more|extra|fewer|less) (?:` + peopleWords + `|` + friendWords + `|` + childWords +
		`)|(mais|menos) ` + countExpr + ` (?:` + peopleWords + `|` + friendWords + `|` + childWords + `)`)
	someMorePeople = phrase(`(?:more|fewer|less) (?:people|of us|travell?ers)|(?:mais|menos) (?:gente|pessoas)`)
	member         = phrase(ownerExpr + `(?:` + countExpr + ` ?)?(?:(?:little|young|small|best) )?` +
		`(?:(` + peopleWords + `)|(` + childWords + `|` + friendWords + `|` + familyWords + `))(?:-in-law)?`)
	couples = phrase(`(?:` + numberExpr + ` )?(?:couples?|casal|casais)|honeymoon|lua de mel|both of us|nos dois`)
	alone   = phrase(`solo|alone|(?:just|only) me|by myself|on my own|sozinh[oa]|so eu|so (?:para|pra) mim`)
	family  = phrase(`family|familia|group|grupo`)

	speaker = phrase(`me and|and me|and i|myself|me,|i and|me plus|eu e|e eu|eu,|mim e|comigo`)
	// afterWith tells "with two friends", which adds the speaker, from "for two friends".
	afterWith = ending(`with|w/|com|com [oa]|com mais|taking|bringing|levando|plus`)
	// beforeHost shows that somebody is not coming along, and beforeOthers that the speaker is not.
	beforeHost   = ending(`visit|visiting|see|meet|meeting|stay with|visitar|ver|encontrar|casa d[aeo]s?`)
	beforeOthers = ending(`for|send|para|pra|pros`)
	we           = phrase(`we|we're|we'd|our|for us|queremos|gostariamos|precisamos|estamos|nossa|nosso|a gente`)
	joining      = phrase(`add|adding|too|also|as well|join\w*|coming|bring\w*|another|include|plus|tambem|junto|` +
		`adicion\w+|inclu\w+|acrescent\w+|a mais|lev\w+|vem|outr[oa]`)
	leavingParty = phrase(`can'?t|cannot|won'?t|isn'?t|not coming|dropped|without|remove|less|fewer|cancell?ed|` +
		`nao (?:vai|vem|pode|vao)|desisti\w+|sem|a menos|tir[ae]`)
	afterCouple = opening(`of|days?|nights?|weeks?|more|extra`)

	partyNumber = phrase(`(?:for|para|pra|somos|seremos|vamos em|estamos em|we are|we're|we'll be|we will be|` +
		`there are|make it|make that)(?: now| agora)? ` + numberExpr)
	// countOnly is "two more", where the words around it are about people.
	countOnly = phrase(numberExpr + ` more (?:are|is|will be) (?:coming|joining)|(?:vao|vem|vai) mais ` + numberExpr)
	// afterNotParty shows that a number counts something else.
	afterNotParty = opening(`[a-z]{4,}|more|day`)
	afterParty    = opening(`from|next|this|with|instead|please|leaving|flying|going|then|after|under|total|starting|` +
		`saindo|partindo|para|entao|agora|nest[ea]|ness[ea]|amanha|tomorrow|between|entre`)
)

// party counts the people that a text names.
type party struct {
	// counted were given as a number of people or adults, which includes the speaker.
	counted int
	// companions are somebody's friends or family.
	companions  int
	hasSpeaker  bool
	hasPartner  bool
	isOurs      bool
	isUncounted bool
	last        span
}

// readPartyWords reads the phrases that name people.
func (r *Reading) readPartyWords(t *text) {
	t.takeAll(ages)

	if matches := t.takeAll(group); len(matches) > 0 {
		t.takeAll(member)
		r.setTravellers(numberOf(matches[0].groups[1]), "")
		return
	}

	for _, m := range t.takeAll(morePeople) {
		count := numberOf(m.groups[1] + m.groups[4])
		if direction := m.groups[2] + m.groups[3]; direction == "fewer" || direction == "less" || direction == "menos" {
			count = -count
		}
		r.setTravellers(r.Party()+count, "")
	}

	isVague := t.takes(someMorePeople)
	p := takeParty(t)
	isGroup := t.takes(family)

	switch {
	case t.takes(alone) && p.companions == 0:
		r.setTravellers(1, "")
	case p.isUncounted && p.counted == 0, isVague:
		r.askHowMany("")
	case p.counted+p.companions > 0:
		r.setTravellers(r.sizeOf(t, p), "")
	case isGroup && !r.Said[Travellers]:
		r.askHowMany("")
	case r.Travellers == 0 && !r.isFollowUp && t.has(we):
		r.setTravellers(2, r.Language.Say("“We” is taken as 2 travellers.", "Entendi que são 2 viajantes."))
	}
}

func takeParty(t *text) (p party) {
	p.hasSpeaker = t.has(speaker)

	for _, m := range t.find(couples) {
		if !t.precedes(m.span, afterCouple) {
			t.take(m.span)
			p.counted = 2 * max(numberOf(m.groups[1]), 1)
			p.last = m.span
		}
	}

	couple := p.counted
	for _, m := range t.takeAll(member) {
		owner, count, noun := m.groups[1], numberOf(m.groups[2]), m.groups[4]
		if t.follows(m.span, beforeHost) {
			continue
		}
		if noun == "" {
			p.counted += count - couple*min(count, 1)
			couple *= 1 - min(count, 1)
			p.isUncounted = p.isUncounted || m.groups[2] == "0"
			p.last = m.span
			continue
		}

		if count == 0 {
			count = impliedCount(noun)
		}

		p.companions += count
		p.isUncounted = p.isUncounted || count == 0
		isMine := strings.HasPrefix(owner, "m") && (!t.follows(m.span, beforeOthers) || p.companions > count)
		p.hasSpeaker = p.hasSpeaker || isMine || t.follows(m.span, afterWith)
		p.hasPartner = p.hasPartner || partner().MatchString(noun)
		p.isOurs = p.isOurs || owner == "our" || strings.HasPrefix(owner, "noss")
		p.last = m.span
	}

	return p
}

var partner = phrase(`wife|husband|partner|spouse|\w+friend|fiancee?|espos[ao]|mulher|marido|namorad[oa]|noiv[oa]`)

// impliedCount returns how many people a noun without a number stands for, or 0 if that cannot be told.
func impliedCount(noun string) int {
	switch {
	case strings.HasSuffix(noun, "parents"), noun == "in-laws", noun == "pais", noun == "sogros", noun == "avos":
		return 2
	case noun == "children", strings.HasSuffix(noun, "s") && noun != "boss":
		return 0
	default:
		return 1
	}
}

// sizeOf returns the size of the whole party, of which a follow-up may name only those who join or leave.
func (r *Reading) sizeOf(t *text, p party) int {
	named := p.counted + p.companions
	isChange := r.isFollowUp && !t.has(speaker) && !t.has(partyNumber)

	switch {
	case isChange && t.clauseHas(p.last, leavingParty):
		return r.Party() - named
	case isChange && (t.clauseHas(p.last, joining) || p.counted == 0) && !t.has(wholeParty):
		return r.Party() + named
	case p.counted > 0 && p.hasPartner:
		return max(p.counted, p.companions+1)
	case p.counted > 0 && t.has(speaker) && p.companions == 0:
		return named + 1
	case p.counted > 0:
		return named
	case p.isOurs && !p.hasPartner:
		return named + 2
	case p.hasSpeaker:
		return named + 1
	default:
		return named
	}
}

var wholeParty = phrase(`in total|in all|of us|ao todo|no total`)

// readPartyNumber reads "for two". It comes after the dates, which take "for two nights" and "for 2 March".
func (r *Reading) readPartyNumber(t *text) {
	for _, m := range t.find(partyNumber) {
		next := span{start: m.start, end: m.end}
		isOther := afterNotParty().MatchString(t.rest[m.end:]) && !t.precedes(next, afterParty)
		isArticle := m.groups[1] == "um" || m.groups[1] == "uma"
		if (isOther && !t.isCapitalized(span{start: min(m.end+1, len(t.folded)), end: len(t.folded)})) ||
			(isArticle && m.end < len(t.folded)-1) {
			continue
		}

		t.take(m.span)
		r.setTravellers(max(numberOf(m.groups[1]), r.namedBeside(t)), "")
	}

	for _, m := range t.takeAll(countOnly) {
		r.setTravellers(r.Party()+numberOf(m.groups[1]+m.groups[2]), "")
	}

	if r.isAnswering(Travellers) {
		for _, m := range t.takeAll(bareNumber) {
			r.setTravellers(numberOf(m.groups[1]), "")
		}
	}
}

// namedBeside returns the size of the party if the text has also listed its people, as in "for two plus a child".
func (r *Reading) namedBeside(t *text) int {
	if !r.Said[Travellers] || r.notes[Travellers] != "" || r.doubts[Travellers] != nil || !t.has(member) {
		return 0
	}
	return r.Travellers
}

func (r *Reading) setTravellers(count int, note string) {
	if count < 1 || count > MaxTravellers {
		r.askHowMany(r.Language.Sayf("A party can be 1 to %d people. ", "O grupo pode ter de 1 a %d pessoas. ", MaxTravellers))
		return
	}

	r.say(Travellers, note)
	if count != r.Travellers {
		r.Rooms = nil
	}
	r.Travellers = count
}

func (r *Reading) askHowMany(reason string) {
	question := r.Language.Say("How many people are going, in all?", "Quantas pessoas vão, ao todo?")
	r.doubt(Question{Topic: Travellers, Text: reason + question})
}
