package team

import "strings"

// Preview shows who would get a follow-up, as a run that has not begun. It sends nothing. Previous must be set.
func (t Turn) Preview() (View, error) {
	plan, err := t.Environment.Preview(Plan{Request: strings.TrimSpace(t.Text), Input: t.Input})
	if err != nil {
		return View{}, err
	}
	plan.Finally = t.Team.Finally

	cast := newCasting(t.Team, t.Roster, t.Previous.lookBack(t.Roster))
	cast.route(plan.Request, t.Chosen)
	plan.Steps = cast.plan(plan.withInputIndex())

	partByID := map[string]*part{}
	for _, p := range cast.parts {
		partByID[p.ID] = p
	}

	view := plan.Preview(t.Roster)
	for i := range view.Steps {
		step := &view.Steps[i]
		step.Role = partByID[step.ID].role
		step.Words = partByID[step.ID].words
	}

	return view, nil
}
