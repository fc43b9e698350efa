package wish

import (
	"cmp"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

// Values are the topics as a form or a team gives them. Whatever is not given is zero.
type Values struct {
	Origin      string
	Destination string
	// Leave is the day of leaving home, which wins over Start.
	Leave      trip.Date
	Start      trip.Date
	End        trip.Date
	Days       int
	Travellers int
	Budget     float64
}

// newsIn returns the values that differ from those remembered, on the topics that the text left alone.
func (r *Reading) newsIn(v Values) Values {
	before := r.before

	if r.Said[Destination] || v.Destination == before.Destination.ID() {
		v.Destination = ""
	}
	if r.Said[Origin] || (r.hasText && v.Origin == before.Route().From.ID()) {
		v.Origin = ""
	}

	isSameStay := cmp.Or(v.Start, before.Start) == before.Start && cmp.Or(v.End, before.End) == before.End
	isSameDeparture := cmp.Or(v.Leave, before.leave) == before.leave
	if r.Said[Dates] || (isSameStay && isSameDeparture && v.Days == 0) {
		v.Leave, v.Start, v.End, v.Days = 0, 0, 0, 0
	}

	if r.Said[Travellers] || v.Travellers == before.Party() {
		v.Travellers = 0
	}
	if r.Said[Budget] || v.Budget == before.Total(before.Budget) {
		v.Budget = 0
	}

	return v
}

func (r *Reading) setValues(v Values) {
	said := r.Said

	if v.Destination != "" {
		r.setPlace(Destination, v.Destination, place.Resolve(v.Destination))
	}
	if v.Origin != "" {
		r.setPlace(Origin, v.Origin, place.Resolve(v.Origin))
	}
	if v.Travellers != 0 {
		r.setTravellers(v.Travellers, "")
	}
	if v.Budget != 0 {
		r.say(Budget, "")
		r.Budget = Amount{Dollars: v.Budget}
	}

	if v.Leave != 0 || v.Start != 0 || v.End != 0 || v.Days != 0 {
		r.say(Dates, "")
		r.setDateValues(v)
	}

	r.Said = said
}

func (r *Reading) setDateValues(v Values) {
	if start := cmp.Or(v.Leave, v.Start); start != 0 {
		r.moveTo(start)
		r.leave = v.Leave
	}

	switch {
	case v.End != 0:
		r.endOn(v.End)
	case v.Days != 0:
		r.lastFor(v.Days)
		r.isInDays = true
	}
}
