package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/core/team"
)

type teamReport struct {
	State   timeline.State `json:"state"`
	Steps   []stepReport   `json:"steps"`
	Missing []string       `json:"missing,omitempty"`
	Answer  string         `json:"answer"`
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

func reportOn(p *team.Progress) stepReport {
	report := stepReport{ID: p.ID, Agent: p.Agent, Skill: p.Skill, Reason: p.Reason, State: p.State, Question: p.Question}
	if p.Begun {
		report.StartMs = p.Start.Milliseconds()
		report.EndMs = p.End.Milliseconds()
	}

	if p.State.Task() != protocol.Completed {
		report.Note = p.Note
	}

	if p.Run != nil {
		now := p.Run.Snapshot()
		report.TaskID = now.TaskID
		if p.Asks() {
			report.Question = question.Of(now.Status.Message).Text
			report.Note = ""
		}
	}

	var task protocol.Event // A message stands in for an artifact, so that every result is in one place.
	for i, result := range p.Answers() {
		task.Artifacts = append(task.Artifacts, protocol.Artifact{ID: cmp.Or(result.ID, fmt.Sprint("message-", i+1)), Name: result.Title, Description: result.Description, Parts: result.Parts})
	}

	task.Kind = protocol.TaskEvent
	whole, _ := jsondoc.Parse(task.BareJSON())
	report.Artifacts = cmp.Or(whole.Get("artifacts"), jsondoc.NewArray())
	return report
}

// printTeam prints the answer, and on stderr how it came about. If an error follows, its JSON carries the report.
func (in *invocation) printTeam(view *team.View, roster team.Roster, failing bool) error {
	report := teamReport{State: view.State, Missing: view.Shortfall(), Answer: view.Markdown()}
	for i := range view.Steps {
		p := &view.Steps[i]
		step := reportOn(p)
		report.Steps = append(report.Steps, step)
		if !in.json() {
			in.warn(fmt.Sprintf("%s: %s in %s; %s", strings.TrimSuffix(p.Title+" · "+p.SkillName, " · "), p.State, human.Duration(time.Duration(step.EndMs-step.StartMs)*time.Millisecond), p.Reason))
		}
		if p.Asks() {
			in.warn(p.Title + " " + map[bool]string{true: "are asked", false: "waits for input"}[p.Run == nil] + ": " + step.Question)
		}
		if s := roster.Find(p.Agent); p.Asks() && s != nil && !strings.HasPrefix(s.Agent, team.DemoPrefix) {
			in.warn("Answer with: a2adesk send -a " + human.ShellWord(secret.Mask(nil).URL(s.Agent)) + " --task-id " + human.ShellWord(step.TaskID) + " --text ...")
		}
	}

	switch {
	case !in.json():
		in.write(report.Answer)
	case failing:
		data, err := kv.Marshal(report)
		in.errorReport, _ = jsondoc.ParseFile(data)
		return err
	default:
		return printJSON(in, report, true)
	}

	return nil
}
