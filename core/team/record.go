package team

import (
	"cmp"
	"fmt"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
)

// Summary is a team run's line in the history.
type Summary struct {
	// ID sorts by age.
	ID      string         `json:"id"`
	TeamID  string         `json:"teamId,omitempty"`
	Team    string         `json:"team"`
	Request string         `json:"request"`
	Started time.Time      `json:"started"`
	State   timeline.State `json:"state"`
}

// record is all that is stored of a team run. What the specialists said is in their own runs.
type record struct {
	Summary
	Planned  time.Duration `json:"planned"`
	Jobs     []job         `json:"jobs"`
	Canceled bool          `json:"canceled,omitempty"`
	// needs holds, for each job, the places of those that it needs.
	needs [][]int
}

// job is a step with all that it takes to carry it out without the cards, and how far it has got.
type job struct {
	Step
	Setup     run.Setup      `json:"setup"`
	Schema    *jsondoc.Value `json:"schema,omitempty"`
	MediaType string         `json:"mediaType,omitempty"`
	// Given is its values, less any passwords. Withheld is set if there were some.
	Given    *jsondoc.Value `json:"given,omitempty"`
	Withheld bool           `json:"withheld,omitempty"`
	// Unfit is why it cannot be sent, if it cannot.
	Unfit string `json:"unfit,omitempty"`
	attempt
}

// attempt is one try at a job. Its times count from the start of the team's run.
type attempt struct {
	Number int `json:"attempt"`
	// Begun and FollowedUp are stored before their message is sent, so that no restart sends it again.
	Begun      bool          `json:"begun,omitempty"`
	FollowedUp bool          `json:"followedUp,omitempty"`
	Start      time.Duration `json:"start,omitempty"`
	// Outcome is set where the team ended it, rather than its run.
	Outcome timeline.State `json:"outcome,omitempty"`
	End     time.Duration  `json:"end,omitempty"`
	Note    string         `json:"note,omitempty"`
	// Question and Answer are those of a step that asks the user.
	Question string `json:"question,omitempty"`
	Answer   string `json:"answer,omitempty"`
}

// newJob also returns the job's values with their passwords.
func newJob(p *Plan, step Step, roster Roster) (j job, given *jsondoc.Value) {
	j = job{Step: step}
	given = p.inputFor(&step, roster)
	j.Given, j.Withheld = withoutSecrets(roster.inputOf(&step), given)
	if s := roster.Find(step.Agent); step.Agent != "" {
		j.aim(s, roster)
		if s.Card == nil { // With no schema, there is no telling which values are passwords.
			j.Given = nil
			j.Withheld = given.Len()+p.Input.Len() > 0
		}
	}

	return j, given
}

// aim settles where and how the job's message goes. Polling stands in for a stream, since a task must
// have an id to be cancelled or picked up again.
func (j *job) aim(s *Specialist, roster Roster) {
	j.Agent = s.Name
	j.Setup.Agent = s.Name
	j.Unfit = ""
	if s.Card == nil {
		j.Unfit = s.Fault.Message
		return
	}

	if j.Skill != "" && s.Card.Skill(j.Skill) == nil {
		j.Unfit = fmt.Sprintf("%s has no skill %q", s.Name, j.Skill)
		return
	}

	if input := roster.inputOf(&j.Step); input != nil {
		j.Schema = cmp.Or(j.Schema, input.Doc)
		j.MediaType = input.MediaType
	}

	target, err := client.Choose(s.Card, s.Preference)
	if err != nil {
		j.Unfit = err.Error()
	}

	to := request.Recipient{ID: s.AgentID, Name: s.Name, Card: s.Card, Target: target}
	delivery := cmp.Or(j.Delivery, run.Stream)
	if !to.Offers(delivery) {
		delivery = run.Poll
	}

	j.Setup = to.Setup(roster.SkillOf(&j.Step), delivery)
}
