package team

import (
	"cmp"
	"fmt"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
)

// Summary is a team run's line in the history.
type Summary struct {
	// ID sorts by age.
	ID string `json:"id"`
	// Conversation is the id of its conversation's first turn, and Turn its number there, from 1.
	Conversation string         `json:"conversation,omitempty"`
	Turn         int            `json:"turn,omitempty"`
	TeamID       string         `json:"teamId,omitempty"`
	Team         string         `json:"team"`
	Request      string         `json:"request"`
	Started      time.Time      `json:"started"`
	State        timeline.State `json:"state"`
	// Environment names the workspace's environment that it ran in, if there was one.
	Environment string `json:"environment,omitempty"`
	// WrittenRequest is the request before its variables were put in, if it had any.
	WrittenRequest string `json:"writtenRequest,omitempty"`
}

// fillIn makes a run that was stored before teams held conversations one of a single turn.
func (s *Summary) fillIn() {
	s.Conversation = cmp.Or(s.Conversation, s.ID)
	s.Turn = max(s.Turn, 1)
}

// record is all that is stored of a team run. The specialists' replies are in the steps' own runs.
type record struct {
	Summary
	// Planned is how long the planning took.
	Planned  time.Duration `json:"planned"`
	Jobs     []job         `json:"jobs"`
	Canceled bool          `json:"canceled,omitempty"`
	// Trace is that of all the steps.
	Trace tracecontext.Sender `json:"trace,omitzero"`
	// NeedsReview is set from when a step is at work until a review finds nothing more to do.
	NeedsReview bool `json:"needsReview,omitempty"`
	// IsFromCards is set if the conversation's first plan was picked from the cards.
	IsFromCards bool          `json:"fromCards,omitempty"`
	Settled     settledValues `json:"settled,omitempty"`
	// Background has some of the earlier requests.
	Background []string    `json:"background,omitempty"`
	FitsNobody bool        `json:"fitsNobody,omitempty"`
	Unclaimed  []Unclaimed `json:"unclaimed,omitempty"`
	// Members names the team's members, if the request could turn out to fit nobody.
	Members []string `json:"members,omitempty"`

	indexByID map[string]int
	// dependencies holds, for each job, the indexes of the jobs that it needs.
	dependencies [][]int
}

func (r *record) standing() standing {
	return standing{State: r.State, Canceled: r.Canceled, NeedsReview: r.NeedsReview}
}

// stateOf returns the run's state, given those of its steps.
func (r *record) stateOf(counts tally) timeline.State {
	state := counts.state(r.Canceled)
	switch {
	case IsUnfinished(state):
		return state
	case r.NeedsReview:
		return stateWorking
	case r.FitsNobody:
		return stateRejected
	default:
		return state
	}
}

// job is a step with all that is needed to carry it out without the cards, and with its current attempt.
type job struct {
	Step
	Setup     run.Setup      `json:"setup"`
	Schema    *jsondoc.Value `json:"schema,omitempty"`
	MediaType string         `json:"mediaType,omitempty"`
	// StoredValues are its input values, without any passwords, and with any other secrets masked.
	StoredValues *jsondoc.Value `json:"given,omitempty"`
	// HasPasswords is set if values were left out of StoredValues because they are, or may be, passwords.
	HasPasswords bool `json:"withheld,omitempty"`
	// SetupError says why the job cannot be sent, if it cannot.
	SetupError string `json:"unfit,omitempty"`
	// Address is the member's, as the team's file has it.
	Address string `json:"address,omitempty"`
	Role    Role   `json:"role,omitempty"`
	// Words are those of the follow-up that chose it.
	Words       []string `json:"words,omitempty"`
	IsFinal     bool     `json:"final,omitempty"`
	HasJustLeft bool     `json:"justLeft,omitempty"`
	// IsNewcomer is set if the step has gone to another agent since the previous turn.
	IsNewcomer bool `json:"newcomer,omitempty"`
	// HasNewValues is set if a follow-up's input has values for it.
	HasNewValues bool `json:"newValues,omitempty"`
	sharing
	memory
	attempt

	unmasked unmaskedTexts
	// card is the one that its target was chosen from. It is nil after a restart.
	card       *card.Card
	preference client.Preference
}

// attempt is one try at a job. Its times count from the start of the team's run.
type attempt struct {
	Number int `json:"attempt"`
	// Begun and FollowedUp are stored before their message is sent, so that no restart sends it again.
	Begun      bool          `json:"begun,omitempty"`
	FollowedUp bool          `json:"followedUp,omitempty"`
	Start      time.Duration `json:"start,omitempty"`
	// Worked and Waited divide the time of the earlier attempts between the member and the user, who retried them.
	Worked time.Duration `json:"worked,omitempty"`
	Waited time.Duration `json:"waited,omitempty"`
	// Outcome is set if the team ended the step. Otherwise the state comes from the step's run.
	Outcome timeline.State `json:"outcome,omitempty"`
	End     time.Duration  `json:"end,omitempty"`
	Note    string         `json:"note,omitempty"`
	// Question and Answer are set for a step that asks the user.
	Question string `json:"question,omitempty"`
	Answer   string `json:"answer,omitempty"`
	// Held is set until a review decides whether the step is sent.
	Held bool `json:"held,omitempty"`
	// IsCarried is set if the Outcome is that of an earlier turn.
	IsCarried bool `json:"carried,omitempty"`
	// ChangedFields are those for whose new values it is sent.
	ChangedFields []string `json:"changed,omitempty"`
	// Basis stands for the values that its member has been given.
	Basis digests `json:"basis,omitzero"`
	// Unheard is a follow-up that the member failed to do, if this message takes its place.
	Unheard string `json:"unheard,omitempty"`
	// Reviewed is set once its result is in the settled values, and Unchanged if that is the same as the one before.
	Reviewed  bool `json:"reviewed,omitempty"`
	Unchanged bool `json:"unchanged,omitempty"`

	unmaskedAnswer string
	// answerIsTrue is false if the answer was read from the store.
	answerIsTrue bool
}

// newJob makes the job for a step. It also returns the job's input values, including passwords.
func newJob(p *Plan, step Step, roster Roster) (job, *jsondoc.Value) {
	values := p.inputFor(&step, roster)

	j := job{Step: step}
	j.StoredValues, j.HasPasswords = withoutSecrets(roster.inputOf(&step), values)
	if step.Agent == "" {
		return j, values
	}

	s := roster.Find(step.Agent)
	j.resolveTarget(s, roster)
	j.sharing = newSharing(&step, p.ownFields(&step, values), roster)
	j.IsFinal = roster.isAmong(s, p.Finally)

	// With no card there is no schema, so any of the values could be a password.
	if s.Card == nil {
		j.StoredValues = nil
		j.HasPasswords = values.Len() > 0 || p.Input.Len() > 0
	}

	return j, values
}

// resolveTarget decides where and how the job's message is sent. If it cannot be sent, SetupError says why.
func (j *job) resolveTarget(s *Specialist, roster Roster) {
	j.Agent = s.Name
	j.Address = s.storedAddress()
	j.card, j.preference = s.Card, s.Preference
	j.Setup.Agent = s.Name
	j.SetupError = ""

	if s.Card == nil {
		j.SetupError = s.Fault.Message
		return
	}
	if j.Skill != "" && s.Card.Skill(j.Skill) == nil {
		j.SetupError = fmt.Sprintf("%s has no skill %q", s.Name, j.Skill)
		return
	}

	if input := roster.inputOf(&j.Step); input != nil {
		if j.Schema == nil {
			j.Schema = input.Doc
		}
		j.MediaType = input.MediaType
	}

	target, err := client.ChooseTarget(s.Card, s.Preference)
	if err != nil {
		j.SetupError = err.Error()
	}

	to := request.Recipient{
		ID:          s.AgentID,
		Name:        s.Name,
		Card:        s.Card,
		Target:      target,
		Environment: s.Environment,
	}

	// The fallback is polling rather than one blocking call, because a task needs an id to be cancelled or resumed.
	delivery := cmp.Or(j.Delivery, run.Stream)
	if !to.Offers(delivery) {
		delivery = run.Poll
	}

	j.Setup = to.Setup(roster.SkillOf(&j.Step), delivery)
}
