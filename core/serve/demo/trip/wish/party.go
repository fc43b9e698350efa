package wish

import (
	"slices"
	"strings"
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
	t.takeAll(agesInBrackets)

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
	case t.hasUnknownCompanion() && !r.Said[Travellers]:
		r.askHowMany("")
	case r.Travellers == 0 && !r.isFollowUp && t.has(we):
		r.setTravellers(2, r.Language.Say("“We” is taken as 2 travellers.", "Entendi que são 2 viajantes."))
	}
}

func (t *text) hasUnknownCompanion() bool {
	return slices.ContainsFunc(t.find(companion), func(m match) bool {
		return !isFiller(m.groups[1]) && serviceOf(m.groups[1]) < 0
	})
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
		after := span{start: m.end, end: len(t.folded)}
		isOther := afterNotParty().MatchString(t.rest[m.end:]) && !t.precedes(m.span, afterParty) && !t.isCapitalized(after)
		isArticle := strings.HasPrefix(m.groups[1], "um") && after.end-after.start > 1
		if isOther || isArticle {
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
		r.askHowMany(r.Language.Sayf(
			"A party can be 1 to %d people. ", "O grupo pode ter de 1 a %d pessoas. ", MaxTravellers))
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
