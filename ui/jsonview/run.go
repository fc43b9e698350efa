package jsonview

import (
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
)

// Run is a run's line in the history.
type Run struct {
	ID          string         `json:"id"`
	Agent       string         `json:"agent"`
	Environment string         `json:"environment,omitempty"`
	State       timeline.State `json:"state"`
	Events      int            `json:"events"`
	Skill       string         `json:"skill,omitempty"`
	Title       string         `json:"title"`
	Started     time.Time      `json:"started"`
	TookMS      float64        `json:"tookMs"`
	TaskID      string         `json:"taskId,omitempty"`
	ContextID   string         `json:"contextId,omitempty"`
	Pinned      bool           `json:"pinned,omitempty"`
	Imported    bool           `json:"imported,omitempty"`
	Tap         string         `json:"tap,omitempty"`
	Injected    string         `json:"injected,omitempty"`
	Mocked      bool           `json:"mocked,omitempty"`
}

// NewRun describes a recorded run.
func NewRun(bench *workbench.Workbench, id run.ID) Run {
	summary, _ := bench.Runs.Get(id)

	return Run{
		ID:          id.String(),
		Agent:       summary.Agent,
		Environment: summary.Environment,
		State:       summary.State,
		Events:      summary.Events,
		Skill:       summary.Skill,
		Title:       summary.Title,
		Started:     summary.Started,
		TookMS:      Milliseconds(summary.Latency()),
		TaskID:      summary.TaskID,
		ContextID:   summary.ContextID,
		Pinned:      bench.History.Pinned(id),
		Imported:    !summary.Imported.IsZero(),
		Tap:         summary.Tap,
		Injected:    summary.Injected,
		Mocked:      summary.IsMocked,
	}
}
