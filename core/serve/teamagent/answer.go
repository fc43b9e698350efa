package teamagent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
)

// streamsResults reports whether each step's results go to the caller as it ends. They do not if a later step is
// to put them together, or if the step may yet run again.
func streamsResults(view *team.View) bool {
	return view.Turn == 1 && !slices.ContainsFunc(view.Steps, func(step team.Progress) bool { return step.IsFinal })
}

// sendResults sends a step's results as artifacts. Those of a step that speaks for the team keep their own names.
func (t *task) sendResults(step *team.Progress, speaksForTeam bool, out *eventWriter) {
	for n, result := range step.Results() {
		if len(result.Parts) == 0 {
			continue
		}

		if step.Run != nil {
			result.Parts = step.Run.WithoutCredentials(step.Run.Unmask(result).Parts, t.run.SecretVariables()...)
		}

		id := step.ID + "-" + strconv.Itoa(n+1)
		if speaksForTeam {
			out.sendArtifact(id, result.Title, result.Description, result.Parts...)
		} else {
			out.sendArtifact(id, step.Title+": "+result.Title, step.DescribeSource(), result.Parts...)
		}
	}
}

// sendAnswer sends what the caller has yet to get, and the final status. A partial answer also completes the task,
// with a message that says what is missing.
func (t *task) sendAnswer(view *team.View, out *eventWriter) {
	if view.FitsNobody {
		out.sendStatus(a2a.TaskStateRejected, protocol.Part{Content: strings.Join(view.Notices(), "\n")})
		return
	}

	if lead := view.Lead(); lead != nil && lead.IsFinal {
		t.sendResults(lead, true, out)
	} else {
		t.sendMerged(view, out)
	}

	notices := view.Notices()
	if missing := view.DescribeMissing(); missing != nil {
		notices = append(notices, "Missing: "+strings.Join(missing, "; "))
	}

	var message []protocol.Part
	if notices != nil {
		message = append(message, protocol.Part{Content: strings.Join(notices, "\n")})
	}

	if view.State.Task() == protocol.Completed || view.State == timeline.Partial {
		out.sendStatus(a2a.TaskStateCompleted, message...)
	} else {
		out.sendStatus(a2a.TaskStateFailed, message...)
	}
}

// sendMerged sends the answer of a team in which no member puts the results together.
func (t *task) sendMerged(view *team.View, out *eventWriter) {
	if !t.streams {
		for i := range view.Steps {
			t.sendResults(&view.Steps[i], false, out)
		}
	}

	merged := protocol.Part{Content: view.Markdown(), MediaType: "text/markdown"}
	out.sendArtifact("answer", "answer", "All the parts, merged", merged)
}
