package mcp

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/jsonview"
)

const (
	defaultRunCount = 20
	// framesPerPage is more than fit in a result.
	framesPerPage = 1000
)

// findRun returns the recorded run with an id.
func (c *call) findRun(id string) (run.Summary, error) {
	summary, found := c.bench.Runs.Get(run.ParseID(id))
	if !found {
		return summary, fault.New(fault.Usage, "There is no run %q", human.Line(id, 80)).
			WithHint("A run's id is not its task's. The history tool lists them.")
	}

	return summary, nil
}

func (c *call) openRun(id string) (*run.Run, error) {
	summary, err := c.findRun(id)
	if err != nil {
		return nil, err
	}

	return c.bench.Runs.Open(summary.ID)
}

type historyArguments struct {
	AgentName string         `json:"agentName"`
	State     timeline.State `json:"state"`
	Limit     int            `json:"limit"`
	Before    string         `json:"before"`
}

type runList struct {
	Runs  []jsonview.Run `json:"runs"`
	Total int            `json:"total" jsonschema:"How many match, including older ones"`
}

func listRuns(_ context.Context, c *call, arguments historyArguments) (*runList, error) {
	c.readOn = `Call history again, with the last run's id as "before".`

	if arguments.State != "" && !slices.Contains(history.States, arguments.State) {
		return nil, fault.New(fault.Usage, "There is no state %q", human.Line(string(arguments.State), 80)).
			WithHint("Use " + human.JoinOr(yamldoc.Texts(history.States)) + ".")
	}

	ids, err := c.bench.History.SelectAll(history.Filter{Agent: arguments.AgentName, State: arguments.State})
	if err != nil {
		return nil, err
	}

	if arguments.Before != "" {
		last, err := c.findRun(arguments.Before)
		if err != nil {
			return nil, err
		}

		ids = slices.DeleteFunc(ids, func(id run.ID) bool {
			summary, _ := c.bench.Runs.Get(id)
			return summary.CompareStart(&last) >= 0
		})
	}

	list := &runList{Runs: []jsonview.Run{}, Total: len(ids)}
	for _, id := range ids[:min(len(ids), cmp.Or(arguments.Limit, defaultRunCount))] {
		list.Runs = append(list.Runs, jsonview.NewRun(c.bench, id))
	}

	return list, nil
}

type readRunArguments struct {
	Run  string `json:"run"`
	Wait bool   `json:"wait"`
}

type recordedRun struct {
	runResult
	Sent   []sentMessage `json:"sent,omitempty"`
	Frames []*frame      `json:"frames,omitempty" jsonschema:"Only for a pointer that starts with /frames"`
}

type sentMessage struct {
	Text string `json:"text,omitempty"`
	content
	Metadata *jsondoc.Value `json:"metadata,omitempty"`
}

type frame struct {
	OffsetMS  float64        `json:"offsetMs"`
	Kind      string         `json:"kind"`
	Operation string         `json:"operation"`
	JSON      *jsondoc.Value `json:"json,omitempty"`
}

func readRun(ctx context.Context, c *call, arguments readRunArguments) (*recordedRun, error) {
	r, err := c.openRun(arguments.Run)
	if err != nil {
		return nil, err
	}

	if arguments.Wait {
		if snapshot := r.Snapshot(); !snapshot.Live && isUnfinished(snapshot) {
			r.Resume()
		}
		c.await(ctx, r)
	}

	result, failure := c.describeRun(r)
	c.recordedFault = failure
	recorded := &recordedRun{runResult: *result}

	messages, err := r.Messages()
	if err != nil {
		return nil, err
	}

	for _, message := range messages {
		sent := sentMessage{Text: message.Text(), content: contentOf(message.Parts), Metadata: valueOf(message.Metadata)}
		recorded.Sent = append(recorded.Sent, sent)
	}

	recorded.Frames, err = framesFor(r, c.page)
	return recorded, err
}

// framesFor returns a run's frames if a page is of them. Those that cannot be on the page are nil, to save memory.
func framesFor(r *run.Run, wanted page) ([]*frame, error) {
	keys := jsondoc.SplitPointer(wanted.Pointer)
	if len(keys) == 0 || keys[0] != "frames" {
		return nil, nil
	}

	first := wanted.Offset
	if len(keys) > 1 {
		first, _ = strconv.Atoi(keys[1]) // Paging reports a pointer that names nothing.
	}

	var frames []*frame
	err := r.EachEntry(func(entry timeline.Entry) error {
		if !entry.IsFrame() {
			return nil
		}

		var described *frame
		if len(frames) >= first && len(frames) < first+framesPerPage {
			described = &frame{
				OffsetMS:  jsonview.Milliseconds(entry.At),
				Kind:      entry.Kind.String(),
				Operation: entry.Operation.String(),
				JSON:      valueOf(entry.Raw),
			}
		}

		frames = append(frames, described)
		return nil
	})

	return frames, err
}

type cancelArguments struct {
	Run string `json:"run"`
}

func cancelTask(ctx context.Context, c *call, arguments cancelArguments) (*runResult, error) {
	r, err := c.openRun(arguments.Run)
	if err != nil {
		return nil, err
	}

	var refusal error
	if r.Snapshot().State.Task().IsTerminal() {
		c.warn("The task had already ended.")
	} else {
		refusal = r.CancelAndReport(ctx)
	}

	if refusal == nil {
		c.await(ctx, r)
	}

	result, failure := c.describeRun(r)
	c.recordedFault = failure

	return result, refusal
}
