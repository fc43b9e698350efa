package team

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/route"
)

// Retry sends one step that went wrong again, as a new task. The steps that were held up or passed over
// because of it then get another turn. With a roster it goes to where its member is now. It may compile schemas.
func (r *Run) Retry(stepID string, roster Roster) {
	r.mu.Lock()
	place := slices.IndexFunc(r.record.Jobs, func(j job) bool { return j.ID == stepID })
	j := r.record.Jobs[max(place, 0)]
	given := r.given[max(place, 0)]
	r.mu.Unlock()

	if place < 0 {
		return
	}

	tried := j.Number
	j, given = r.refit(j, given, roster)
	r.change(func(v View) {
		if !v.Steps[place].CanRetry() || r.record.Jobs[place].Number != tried {
			return
		}
		if v.Steps[place].State == timeline.Interrupted { // Its old task may yet be alive.
			r.stopChildren(place)
		}

		j.Number = tried
		r.record.Jobs[place], r.given[place], r.record.Canceled = j, given, false
		again := map[int]bool{place: true}
		for i, p := range v.Steps {
			if again[i] || !p.Begun && slices.ContainsFunc(p.Earlier, func(earlier int) bool { return again[earlier] }) {
				again[i], r.children[i], r.record.Jobs[i].attempt = true, children{}, attempt{Number: r.record.Jobs[i].Number + 1}
			}
		}
	})
}

// refit aims a job afresh. One whose member had no card until now also gets the skill and the values that it lacked.
func (r *Run) refit(j job, given *jsondoc.Value, roster Roster) (job, *jsondoc.Value) {
	s := roster.Find(j.Agent)
	if j.Agent == "" || s == nil {
		return j, given
	}

	if j.Setup.Target.URL != "" || r.plan == nil {
		j.aim(s, roster)
		return j, given
	}

	if j.Reason == unreadReason {
		for _, pick := range route.Picks(r.plan.Request, roster.Cards()) {
			if &roster[pick.Member] == s {
				j.Skill = pick.Skill.ID
				j.Reason = pick.Reason()
				break
			}
		}
	}

	return newJob(r.plan, j.Step, roster)
}
