package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/frozen"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/core/spec/stash"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
)

type teamReport struct {
	State       timeline.State          `json:"state"`
	Environment string                  `json:"environment,omitempty"`
	Turn        int                     `json:"turn"`
	Summary     string                  `json:"summary"`
	Earlier     []workbench.TurnSummary `json:"earlier,omitempty"`
	// Lead is the id of the step whose result leads the answer.
	Lead      string            `json:"lead,omitempty"`
	Steps     []stepReport      `json:"steps"`
	Unclaimed []unclaimedReport `json:"unclaimed,omitempty"`
	Missing   []string          `json:"missing,omitempty"`
	Answer    string            `json:"answer"`
}

type unclaimedReport struct {
	Text    string          `json:"text"`
	Fitting []team.Outsider `json:"fitting,omitempty"`
}

type stepReport struct {
	ID        string         `json:"id"`
	Agent     string         `json:"agent"`
	Skill     string         `json:"skill"`
	Reason    string         `json:"reason"`
	State     timeline.State `json:"state"`
	Role      team.Role      `json:"role,omitempty"`
	KeptFrom  int            `json:"keptFrom,omitempty"`
	Changed   []string       `json:"changed,omitempty"`
	Unchanged bool           `json:"unchanged,omitempty"`
	Artifacts *jsondoc.Value `json:"artifacts"`
	Note      string         `json:"note,omitempty"`
	Question  string         `json:"question,omitempty"`
	TaskID    string         `json:"taskId,omitempty"`
	ContextID string         `json:"contextId,omitempty"`
	URL       string         `json:"url,omitempty"`
	StartMs   int64          `json:"startMs"`
	EndMs     int64          `json:"endMs"`
}

// PrintTeam prints a team's answer, and on stderr what each step did.
// The JSON report of a run that was cancelled or refused is attached to the error that follows it.
// The flags are those with which another command would have the same workspace and variables.
func PrintTeam(out *Printer, outcome *workbench.TeamOutcome, roster team.Roster, flags string) error {
	view := &outcome.View
	report := teamReport{
		State:       view.State,
		Environment: view.Environment,
		Turn:        view.Turn,
		Summary:     view.Describe(),
		Earlier:     outcome.Earlier,
		Missing:     view.DescribeMissing(),
		Answer:      view.Markdown(),
	}

	if lead := view.Lead(); lead != nil {
		report.Lead = lead.ID
	}
	for _, part := range view.Unclaimed {
		report.Unclaimed = append(report.Unclaimed, unclaimedReport{Text: part.Text, Fitting: part.Fitting})
	}

	if !out.IsJSON() {
		warnOfEarlierTurns(out, outcome.Earlier)
	}
	if view.IsMasked() {
		out.Warn(MaskedNote)
	}

	for i := range view.Steps {
		progress := &view.Steps[i]
		step := newStepReport(progress)
		step.Artifacts = artifactsJSON(progress, &out.stashed)
		report.Steps = append(report.Steps, step)

		if !out.IsJSON() {
			out.Warn(describeStep(progress, step))
		}
	}

	for _, asked := range view.Questions() {
		warnOfQuestion(out, asked, roster, flags)
	}

	if !out.IsJSON() {
		out.Print(report.Answer)
		return nil
	}

	if len(report.Answer) > limit.FormattedData {
		quoted := jsondoc.AppendString(make([]byte, 0, len(report.Answer)*5/4), report.Answer)
		report.Answer = out.stashed.Put(frozen.String(quoted)).Str()
	}
	if outcome.Canceled || outcome.Refusal != nil || view.FitsNobody {
		return out.AttachToError(report)
	}
	return out.JSON(report)
}

func warnOfEarlierTurns(out *Printer, turns []workbench.TurnSummary) {
	for i, turn := range turns {
		out.Warn(fmt.Sprintf("Turn %d, %s: %s", i+1, human.Line(turn.Request, 80), turn.Summary))
		for _, notice := range turn.Notices {
			out.Warn("  " + notice)
		}
	}
}

// WarnOfSources says on stderr where each part of a team's answer came from.
func WarnOfSources(out *Printer, view *team.View) {
	for i := range view.Steps {
		if source := view.Steps[i].DescribeSource(); source != "" {
			out.Warn("Source of " + view.Steps[i].Title + ": " + source)
		}
	}
}

func newStepReport(progress *team.Progress) stepReport {
	report := stepReport{
		ID:       progress.ID,
		Agent:    progress.Agent,
		Skill:    progress.Skill,
		Reason:   progress.Reason,
		State:    progress.State,
		Question: progress.Question,

		Role:      progress.Role,
		KeptFrom:  progress.KeptFrom,
		Changed:   progress.ChangedFields,
		Unchanged: progress.Unchanged,
	}

	if progress.Begun {
		report.StartMs = progress.Start.Milliseconds()
		report.EndMs = progress.End.Milliseconds()
	}
	if progress.State.Task() != protocol.Completed || progress.Declined {
		report.Note = progress.Note
	}

	if progress.Run != nil {
		snapshot := progress.Run.Snapshot()
		report.TaskID = snapshot.TaskID
		report.ContextID = snapshot.ContextID
		report.URL = secret.Mask(nil).URL(progress.Run.Target().URL)
		if progress.NeedsInput() {
			report.Question = cmp.Or(question.FromMessage(snapshot.Said.Question).Summary(), report.Question)
			report.Note = ""
		}
	}

	return report
}

// artifactsJSON returns a step's results as an array of artifacts. A message is turned into an artifact too,
// so that every result is in one list.
func artifactsJSON(progress *team.Progress, stashed *stash.Stash) *jsondoc.Value {
	task := protocol.Event{Kind: protocol.TaskEvent}
	for i, result := range progress.Results() {
		task.Artifacts = append(task.Artifacts, protocol.Artifact{
			ID:          cmp.Or(result.ID, fmt.Sprint("message-", i+1)),
			Name:        result.Title,
			Description: result.Description,
			Parts:       withLargeDataStashed(result.Parts, stashed),
		})
	}

	encoded, _ := jsondoc.Parse(task.BareJSON())
	if artifacts := encoded.Get("artifacts"); artifacts != nil {
		return artifacts
	}

	return jsondoc.NewArray()
}

func withLargeDataStashed(parts []protocol.Part, stashed *stash.Stash) []protocol.Part {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if part.Kind == protocol.DataPart && len(part.Content) > limit.FormattedData {
			data, _ := jsondoc.Parse(part.Content) // It was valid JSON when it was decoded.
			parts[i].Content = stashed.Put(data.String()).String()
		}
	}
	return parts
}

func describeStep(progress *team.Progress, step stepReport) string {
	title := progress.Title
	if progress.SkillName != "" {
		title += " · " + progress.SkillName
	}

	role := progress.DescribeRole()
	if progress.IsKept() || progress.Role == team.Left {
		return title + ": " + role
	}

	why := progress.Reason
	if progress.Role == team.StoodBy && progress.Begun {
		why = role
	} else if progress.Unchanged || progress.Role == team.Joined {
		why = role + "; " + why
	}

	took := time.Duration(step.EndMs-step.StartMs) * time.Millisecond
	return fmt.Sprintf("%s: %s in %s; %s", title, progress.State, human.Duration(took), why)
}

// warnOfQuestion prints a question, and for each step that asks it the command that answers it, if there is one.
func warnOfQuestion(out *Printer, asked team.Question, roster team.Roster, flags string) {
	var titles []string
	for _, step := range asked.Steps {
		titles = append(titles, step.Title)
	}

	verb := "waits for input"
	switch {
	case asked.Steps[0].Run == nil: // It is a question to the user, and its title is "You".
		verb = "are asked"
	case len(titles) > 1:
		verb = "wait for input"
	}
	out.Warn(strings.Join(titles, ", ") + " " + verb + ": " + asked.Text)

	for _, step := range asked.Steps {
		warnOfAnswerCommand(out, step, roster, flags)
	}
}

func warnOfAnswerCommand(out *Printer, progress *team.Progress, roster team.Roster, flags string) {
	member := roster.Find(progress.Agent)
	if member == nil || progress.Run == nil || strings.HasPrefix(member.Agent, team.DemoPrefix) {
		return
	}

	snapshot := progress.Run.Snapshot()
	address := secret.Mask(nil).URL(member.Agent)
	agentFlags := strings.TrimSpace("-a " + human.ShellQuote(address) + " " + flags)
	out.Warn("Answer with: " + answerCommand(agentFlags, snapshot.TaskID, snapshot.Said.Question))
}
