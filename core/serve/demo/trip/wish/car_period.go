package wish

// takeCarPeriod sets aside the days that are the car's alone, as in "a car for two days", and returns the rest.
func (r *Reading) takeCarPeriod(t *text, when timing) timing {
	isCars := func(s span) bool { return t.follows(s, beforeCarPeriod) }
	hasOtherDates := r.Start != 0 && r.End != 0 && r.IsStay

	if when.length > 0 && isCars(when.lengthSpan) && (hasOtherDates || (r.isWholeTrip && len(when.moments) > 0)) {
		r.CarDays = when.length
		when.length = 0
	}

	if !hasOtherDates || len(when.moments) == 0 || !isCars(when.moments[0].span) {
		return when
	}

	c := r.calendarFrom(r.Start + 3)
	first, last := r.resolve(t, when.moments[0], c)
	if len(when.moments) > 1 {
		c.after = first
		last, _ = r.resolve(t, when.moments[1], c)
	}

	r.PickUp, r.DropOff = first, last
	if t.follows(when.moments[0].span, beforeEnd) {
		r.PickUp, r.DropOff = 0, first
	}

	when.moments = nil
	return when
}

var beforeCarPeriod = ending(`(?:` + carWords + `)(?: (?:for|from|on|only|just|until|the|por|para|de|do|no|so|apenas|` +
	`a partir|ate|\w+ days?|\w+ dias?))*`)
