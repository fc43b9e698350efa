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
	State       timeline.State `json:"state"`
	Environment string         `json:"environment,omitempty"`
	Steps       []stepReport   `json:"steps"`
	Missing     []string       `json:"missing,omitempty"`
	Answer      string         `json:"answer"`
}

type stepReport struct {
	ID        string         `json:"id"`
	Agent     string         `json:"agent"`
	Skill     string         `json:"skill"`
	Reason    string         `json:"reason"`
	State     timeline.State `json:"state"`
	Artifacts *jsondoc.Value `json:"artifacts"`
	Note      string         `json:"note,omitempty"`
	Question  string         `json:"question,omitempty"`
	TaskID    string         `json:"taskId,omitempty"`
	StartMs   int64          `json:"startMs"`
	EndMs     int64          `json:"endMs"`
}

// PrintTeam prints a team's answer, and on stderr what each step did.
// The JSON report of a cancelled run is attached to the error that follows it.
// The flags are those with which another command would have the same workspace and variables.
func PrintTeam(out *Printer, outcome *workbench.TeamOutcome, roster team.Roster, flags string) error {
	view := &outcome.View
	report := teamReport{
		State:       view.State,
		Environment: view.Environment,
		Missing:     view.DescribeMissing(),
		Answer:      view.Markdown(),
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
		if progress.NeedsInput() {
			warnOfQuestion(out, progress, step, roster, flags)
		}
	}

	if !out.IsJSON() {
		out.Print(report.Answer)
		return nil
	}

	if len(report.Answer) > limit.FormattedData {
		quoted := jsondoc.AppendString(make([]byte, 0, len(report.Answer)*5/4), report.Answer)
		report.Answer = out.stashed.Put(frozen.String(quoted)).Str()
	}
	if outcome.Canceled {
		return out.AttachToError(report)
	}
	return out.JSON(report)
}

func newStepReport(progress *team.Progress) stepReport {
	report := stepReport{
		ID:       progress.ID,
		Agent:    progress.Agent,
		Skill:    progress.Skill,
		Reason:   progress.Reason,
		State:    progress.State,
		Question: progress.Question,
	}

	if progress.Begun {
		report.StartMs = progress.Start.Milliseconds()
		report.EndMs = progress.End.Milliseconds()
	}
	if progress.State.Task() != protocol.Completed {
		report.Note = progress.Note
	}

	if progress.Run != nil {
		snapshot := progress.Run.Snapshot()
		report.TaskID = snapshot.TaskID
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

	took := time.Duration(step.EndMs-step.StartMs) * time.Millisecond
	return fmt.Sprintf("%s: %s in %s; %s", title, progress.State, human.Duration(took), progress.Reason)
}

// warnOfQuestion prints a step's question, and the command that answers it if there is one.
func warnOfQuestion(out *Printer, progress *team.Progress, step stepReport, roster team.Roster, flags string) {
	// A step with no run is a question to the user, and its title is "You".
	verb := "waits for input"
	if progress.Run == nil {
		verb = "are asked"
	}
	out.Warn(progress.Title + " " + verb + ": " + step.Question)

	member := roster.Find(progress.Agent)
	if member == nil || strings.HasPrefix(member.Agent, team.DemoPrefix) {
		return
	}

	var asked *protocol.Message
	if progress.Run != nil {
		asked = progress.Run.Snapshot().Said.Question
	}

	address := secret.Mask(nil).URL(member.Agent)
	agentFlags := strings.TrimSpace("-a " + human.ShellQuote(address) + " " + flags)
	out.Warn("Answer with: " + answerCommand(agentFlags, step.TaskID, asked))
}
