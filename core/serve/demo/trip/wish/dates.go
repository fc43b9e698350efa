package wish

import (
	"time"

	"a2adesk/core/serve/demo/trip"
)

const (
	returnWords = `back|return|returning|home|check(?:ing)?[ -]?out|drop(?:ping)?[ -]?off|ending|` +
		`volta|voltar|voltando|voltamos|volto|retorno|retornar|retornando|devolver|devolucao`
	// smallWords may stand between a verb and its date.
	smallWords = `(?: (?:on|the|to|in|for|is|date|flight|it|em|no|na|o|a|para|pra|dia|so|only|following|` +
		`proxim[oa]))*`
)

var (
	beforeEnd   = ending(`(?:until|till|til|through|ate|` + returnWords + `)` + smallWords)
	returning   = phrase(returnWords)
	arriving    = phrase(`arriv\w+|check(?:ing)?[ -]?in|get there|cheg\w+|start|comec\w+`)
	movingBack  = phrase(`(?:push|move)\b.* back`)
	leavingWord = newPattern(`\b(?:leav\w+|depart\w*|fly(?:ing)? out|set off|sai(?:ndo|r|mos|o|da)|part(?:indo|ir|ida)|` +
		`embar\w+)\b(?: (?:from|de|do|da))?([ #,]*)` + smallWords + ` ?#*$`)
	bareNumber = newPattern(`^\W*(\d{1,3}|` + numberWords + `)\W*$`)
)

// setDates applies what a text says about time.
func (r *Reading) setDates(t *text, when timing) {
	if r.open != nil && r.open.IsAboutEnd {
		for _, m := range t.takeAll(bareNumber) {
			when.length = numberOf(m.groups[1])
		}
	}

	when = r.takeCarPeriod(t, when)
	if len(when.moments)+len(when.changes)+when.weekendNights == 0 && when.length == 0 {
		return
	}

	// A length alone does not answer a question about a date that was unclear.
	if doubt := r.doubts[Dates]; doubt != nil && len(when.moments)+when.weekendNights == 0 {
		defer r.doubt(*doubt)
	}

	r.say(Dates, "")
	if when.length != 0 {
		r.lastFor(when.length)
		r.isInDays = when.isInDays
	}

	switch {
	case len(when.moments) > 0:
		r.setMoments(t, when)
	case when.weekendNights > 0:
		// With a new city it is a new trip, and otherwise the weekend of this one.
		earliest := r.today + 1
		if !r.Said[Destination] {
			earliest = max(earliest, r.Start-2)
		}

		r.moveTo(earliest.Next(time.Friday))
		if when.length == 0 {
			r.lastFor(when.weekendNights)
		}
	}

	for _, c := range when.changes {
		r.applyChange(t, c, when)
	}

	if r.Start != 0 && r.Start < r.today && r.doubts[Dates] == nil {
		r.askAboutDates(r.Language.Say("That day has passed.", "Esse dia já passou."))
	}
}

func (r *Reading) askAboutDates(reason string) {
	r.doubt(Question{Topic: Dates, Text: reason + r.Language.Say(" Which dates do you mean?", " Quais são as datas?")})
}

// moveTo changes the first day, and keeps the length.
func (r *Reading) moveTo(start trip.Date) {
	nights := r.Nights()
	r.Start = start
	r.leave = 0
	r.PickUp, r.DropOff = 0, 0

	if nights > 0 {
		r.lastFor(nights)
	} else if r.End < start {
		r.End = 0
	}
}

func (r *Reading) lastFor(nights int) {
	r.nights = max(nights, 0)
	r.isInDays = false
	r.OneWay = false
	if r.Start != 0 {
		r.End = r.Start + trip.Date(r.nights)
	}
}

func (r *Reading) endOn(end trip.Date) {
	r.End = end
	r.nights = 0
	r.isInDays = false
	r.OneWay = false
}

func (r *Reading) setMoments(t *text, when timing) {
	l := r.Language
	moments := when.moments
	if len(moments) > 2 {
		r.askAboutDates(l.Say("There are more than two dates in that.", "Há mais de duas datas aí."))
		return
	}

	isEnd := func(m moment) bool { return t.follows(m.span, beforeEnd) && m.lastDay == 0 }
	if len(moments) == 2 && isEnd(moments[0]) && !isEnd(moments[1]) {
		moments = []moment{moments[1], moments[0]}
	}

	answersEnd := r.open != nil && r.open.IsAboutEnd && moments[0].lastDay == 0 && when.length == 0
	if len(moments) == 1 && (isEnd(moments[0]) || answersEnd) {
		r.setEnd(t, moments[0], r.End)
		if when.length > 0 {
			r.Start = r.End - trip.Date(when.length)
		}
		return
	}

	if len(moments) == 2 {
		moments[0] = moments[0].completedBy(moments[1])
	}

	if r.setStart(t, moments[0], when) && len(moments) == 2 {
		r.setEnd(t, moments[1], 0)
	}

	nights := r.Nights()
	isConsistent := when.length <= 0 || nights == when.length || (when.isInDays && nights == when.length-1)
	if !isConsistent && r.doubts[Dates] == nil {
		r.askAboutDates(l.Sayf("Those dates make %s, not %s.", "Essas datas dão %s, e não %s.",
			l.Count(nights, "night", "noite"), t.quote(when.lengthSpan)))
	}
}

// completedBy gives a first day the month and the year of the last, as in "from the 10th until 13 March".
func (m moment) completedBy(last moment) moment {
	if m.kind == dayMoment && m.month == 0 && m.day < last.day {
		m.month = last.month
	}
	if m.year == 0 && m.month != 0 && m.month <= last.month {
		m.year = last.year
	}
	return m
}

// resolve returns a moment's days, or asks about them and returns zero.
func (r *Reading) resolve(t *text, m moment, c calendar) (first, last trip.Date) {
	l := r.Language
	first, last = m.resolve(c)

	switch {
	case m.isAmbiguous:
		r.askAboutDates(l.Sayf("%s can be read in two ways, so please name the month.",
			"%s tem duas leituras, então diga o nome do mês.", t.quote(m.span)))
		return 0, 0
	case first == 0:
		r.askAboutDates(l.Sayf("There is no such day as %s.", "Não existe a data %s.", t.quote(m.span)))
	}

	return first, last
}

// setStart reports whether the moment is a day that exists.
func (r *Reading) setStart(t *text, m moment, when timing) bool {
	m.isWeekend = m.isWeekend || when.weekendNights > 0
	first, last := r.resolve(t, m, r.calendarFrom(r.Start))
	if first == 0 {
		return false
	}

	if when.weekendNights > 0 && when.length == 0 && m.lastDay == 0 {
		first = max(r.today, (first - 2).Next(time.Friday))
		last = first + trip.Date(when.weekendNights)
	}

	isLoose := m.isLoose || m.isAssumed || (m.kind == monthMoment && !m.isWeekend)
	keepsLength := m.lastDay == 0 && (when.length > 0 || (isLoose && when.weekendNights == 0 && r.Nights() > 0))

	r.moveTo(first)
	if last != 0 && !keepsLength {
		r.endOn(last)
	}

	isVague := m.kind == monthMoment || m.isAssumed
	if isVague {
		r.notes[Dates] = r.Language.Sayf(
			"No days were given, so %s is taken to start on %s.", "Sem os dias exatos, entendi %s a partir de %s.",
			t.quote(m.span), r.Language.LongDay(first))
	} else if r.speaksOfLeaving(t, m) {
		r.leave = first
	}

	return true
}

// speaksOfLeaving tells "leaving Rome on 3 May" from "leaving from Rome, 3 to 6 May", which gives the stay.
func (r *Reading) speaksOfLeaving(t *text, m moment) bool {
	found := leavingWord().FindStringSubmatch(t.rest[:m.start])
	if found == nil {
		return false
	}

	namesOrigin := len(found[1]) > 1
	return !namesOrigin || (m.lastDay == 0 && m.last == 0 && !t.precedes(m.span, afterRangeStart))
}

var afterRangeStart = opening(`-|to|a`)

func (r *Reading) setEnd(t *text, m moment, near trip.Date) {
	c := r.calendarFrom(near)
	c.after = r.Start

	end, _ := r.resolve(t, m, c)
	if end == 0 {
		return
	}

	// A day just before the first is a mistake, and not a stay of nearly a year.
	if m.year == 0 && r.Start != 0 && end-r.Start > 300 {
		end = trip.DateOf(end.Time().AddDate(-1, 0, 0))
	}

	r.endOn(end)
}

func (r *Reading) applyChange(t *text, c change, when timing) {
	// In "longer, until the 15th" the date already says how much.
	hasAmount := t.clauseHas(c.span, length) || c.unit != "night"
	if !hasAmount && (len(when.moments) > 0 || when.length > 0 || len(when.changes) > 1) && c.count*c.count == 1 {
		return
	}

	movesEnd := c.isOfLength || (t.clauseHas(c.span, returning) && !t.clauseHas(c.span, movingBack))
	switch {
	case movesEnd:
		r.endOn(later(max(r.End, r.Start), c.count, c.unit))
	case t.clauseHas(c.span, arriving) && r.End != 0:
		end := r.End
		r.moveTo(later(r.Start, c.count, c.unit))
		r.endOn(end)
	default:
		r.moveTo(later(r.Start, c.count, c.unit))
	}
}
