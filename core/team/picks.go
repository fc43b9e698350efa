package team

import (
	"slices"

	"a2adesk/core/spec/route"
)

// addStepsFromCards adds a step for each skill that matches the request, and for the team's fallback if that is due.
func (p *Plan) addStepsFromCards(t Team, roster Roster, chosen []string) {
	if len(chosen) > 0 {
		p.addMembers(chosen, chosenReason, roster, nil)
		return
	}

	var picks []route.Pick
	if len(t.Fallback) > 0 {
		picks = p.addFallback(t, roster)
	} else {
		picks = route.PickSkills(p.Request, roster.Cards())
	}

	for _, pick := range picks {
		p.Steps = append(p.Steps, Step{
			Agent:  roster[pick.Member].Name,
			Skill:  pick.Skill.ID,
			Reason: pick.Reason(),
		})
	}

	if len(p.Steps) == 0 {
		return
	}

	// A member with no card may have been needed, so it gets a step that the answer will list as missing.
	for _, s := range roster {
		if s.Card == nil && !slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Agent == s.Name }) {
			p.Steps = append(p.Steps, Step{Agent: s.Name, Reason: missingCardReason})
		}
	}
}

// addFallback adds a step for each of the team's fallback members, unless the request singles others out.
// It returns the skills that the request picks besides.
func (p *Plan) addFallback(t Team, roster Roster) []route.Pick {
	reading := route.Read(p.Request, roster.Cards())
	isFallback := func(member int) bool { return roster.isAmong(&roster[member], t.Fallback) }
	picks := withoutBystanders(reading.Picks, isFallback)

	// A member that only puts results together needs others to give some.
	isSingledOut := func(pick route.Pick) bool {
		isClear := pick.IsFirm() && (pick.IsDeclared() || !reading.HasOpenPart)
		return isClear && !t.isFinal(&roster[pick.Member], roster) && (pick.IsNamed() || hasOwnWord(pick, picks))
	}
	isSpokenOf := func(member *Specialist) bool {
		return slices.ContainsFunc(picks, func(pick route.Pick) bool { return &roster[pick.Member] == member }) ||
			slices.ContainsFunc(reading.Unwanted, func(i int) bool { return &roster[i] == member })
	}

	if reading.OpensWithNobody || !slices.ContainsFunc(picks, isSingledOut) {
		p.addMembers(t.Fallback, fallbackReason, roster, isSpokenOf)
	}

	return picks
}

// hasOwnWord reports whether a skill was picked for a word that picked no other member.
func hasOwnWord(pick route.Pick, picks []route.Pick) bool {
	return slices.ContainsFunc(pick.Words, func(word string) bool {
		return !slices.ContainsFunc(picks, func(other route.Pick) bool {
			return other.Member != pick.Member && slices.Contains(other.Words, word)
		})
	})
}

// addMembers adds a step for each of some members, except those that a test, if there is one, leaves out.
func (p *Plan) addMembers(names []string, reason string, roster Roster, isLeftOut func(*Specialist) bool) {
	for _, name := range names {
		s := roster.findNamed(name)
		if s == nil || (isLeftOut != nil && isLeftOut(s)) {
			continue
		}

		step := Step{Agent: s.Name, Reason: missingCardReason}
		if s.Card != nil {
			step.Skill, step.Reason = s.skillLike(p.Request), reason
		}
		p.Steps = append(p.Steps, step)
	}
}

// withoutBystanders leaves out the members that do not take part, and were picked weakly, or only for words that picked
// one who does. "Cheaper" may be a tag of many, and is no reason to bring in another.
func withoutBystanders(picks []route.Pick, takesPart func(member int) bool) []route.Pick {
	taken := map[string]bool{}
	for _, pick := range picks {
		if takesPart(pick.Member) {
			for _, word := range pick.Words {
				taken[word] = true
			}
		}
	}

	return slices.DeleteFunc(picks, func(pick route.Pick) bool {
		hasOwnWord := slices.ContainsFunc(pick.Words, func(word string) bool { return !taken[word] })
		return !takesPart(pick.Member) && (!pick.IsFirm() || (!hasOwnWord && !pick.IsNamed()))
	})
}

// firstSkill returns the id of the specialist's first skill, or "" if it has none.
func (s *Specialist) firstSkill() string {
	if s.Card == nil || len(s.Card.Skills) == 0 {
		return ""
	}
	return s.Card.Skills[0].ID
}

// skillFor returns the skill with which the specialist does a step that another agent may have had.
func (s *Specialist) skillFor(skillID string, past *pastStep) string {
	switch {
	case s.Card == nil, past == nil, s.Card.Skill(skillID) != nil:
		return skillID
	case past.Reason == missingCardReason && skillID == "":
		return s.firstSkill()
	case !past.isNewcomer || skillID == "":
		return skillID
	default:
		return s.skillLike(skillID + " " + past.Setup.Skill)
	}
}

// skillLike returns the id of the specialist's skill that best fits some words, or else its first.
// It must have a card.
func (s *Specialist) skillLike(words string) string {
	if picks := route.PickSkills(words, Roster{*s}.Cards()); len(picks) > 0 {
		return picks[0].Skill.ID
	}
	return s.firstSkill()
}
