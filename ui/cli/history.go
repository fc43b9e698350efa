package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
)

func newHistoryGroup(app *app) *cobra.Command {
	return newGroup("history", "Work with recorded runs and conversations",
		newHistoryListCommand(app),
		newHistoryConversationsCommand(app),
		newHistoryTranscriptCommand(app),
		newHistoryRenameCommand(app),
		newHistoryShowCommand(app),
		newHistorySearchCommand(app),
		newHistoryTrafficCommand(app),
		newHistoryTracesCommand(app),
		newHistoryTraceCommand(app),
		newHistorySuiteCommand(app),
		newHistoryCodeCommand(app),
		newHistoryCompareCommand(app),
		newHistoryLatencyCommand(app),
		newHistoryExportCommand(app),
		newHistoryImportCommand(app),
		newHistoryPinCommand(app),
		newHistoryUnpinCommand(app),
		newHistoryDeleteCommand(app),
		newHistoryPruneCommand(app),
		newHistoryCompactCommand(app),
	)
}

// findRun returns the recorded run with an id as it was typed.
func findRun(bench *workbench.Workbench, typedID string) (run.Summary, error) {
	summary, found := bench.Runs.Get(run.ParseID(typedID))
	if !found {
		return summary, fault.New(fault.Internal, "There is no run %q", typedID).
			WithHint("`a2adesk history list` shows the ids.")
	}

	return summary, nil
}

// findRunIDs returns an error unless every id is that of a recorded run.
func findRunIDs(bench *workbench.Workbench, typedIDs []string) ([]run.ID, error) {
	ids := make([]run.ID, len(typedIDs))
	for i, typedID := range typedIDs {
		summary, err := findRun(bench, typedID)
		if err != nil {
			return nil, err
		}
		ids[i] = summary.ID
	}

	return ids, nil
}

// filterFlags select recorded runs.
type filterFlags struct {
	filter history.Filter
}

func (f *filterFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.filter.Agent, "agent", "", "only the runs of the agent with this `name`")
	flags.StringVar(&f.filter.Skill, "skill", "", "only those of the skill with this `name` or id")
	flags.BoolVar(&f.filter.Pinned, "pinned", false, "only the pinned ones")
	flags.Func("state", "only those in this `state`, such as failed", f.setState)
	flags.Func("since", "only those from this `time` on: a date, a date and time, or an age such as 2h", f.setSince)
	flags.Func("until", "only those up to this `time`, or to the end of this day", f.setUntil)
}

// setState also accepts the protocol's spellings, such as TASK_STATE_INPUT_REQUIRED.
func (f *filterFlags) setState(text string) error {
	normalizer := strings.NewReplacer(
		"task_state_", "",
		"_", "-",
		" ", "-",
		"cancelled", "canceled",
	)

	state := timeline.State(normalizer.Replace(strings.ToLower(text)))
	if !slices.Contains(history.States, state) {
		return fmt.Errorf("the states are %s", strings.Join(asStrings(history.States), " "))
	}

	f.filter.State = state
	return nil
}

func (f *filterFlags) setSince(text string) (err error) {
	f.filter.Since, _, err = history.ParseTimeRange(text, time.Now())
	return err
}

func (f *filterFlags) setUntil(text string) (err error) {
	_, f.filter.Until, err = history.ParseTimeRange(text, time.Now())
	return err
}

// selectRuns returns the runs that pass the filter, newest first. --agent may be a saved agent's nickname.
func (f *filterFlags) selectRuns(bench *workbench.Workbench) ([]run.ID, error) {
	filter := f.filter
	for _, agent := range bench.Agents.List() {
		if agent.Nickname != "" && strings.EqualFold(agent.Nickname, filter.Agent) {
			filter.Agent = agent.ID
		}
	}

	return bench.History.SelectAll(filter)
}
