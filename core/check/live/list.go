package live

import (
	"fmt"
	"strconv"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

var listProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-list-fields",
			Severity: finding.Error,
			Section:  "§3.1.4",
			Demand: "ListTasks gives tasks, pageSize, totalSize and a nextPageToken, " +
				"which is empty on the last page.",
			Fix: "Write all four, even when they are empty or zero.",
		},
		bindings: jsonBindings, // Protobuf cannot distinguish an empty field from a missing one.
		stage:    stageAfterTasks,
		try:      tryListFields,
	},
	{
		Rule: finding.Rule{
			ID:       "live-list-order",
			Severity: finding.Error,
			Section:  "§3.1.4",
			Demand:   "ListTasks gives the most recently updated task first.",
			Fix:      "Sort by the status timestamp, descending.",
		},
		stage: stageAfterTasks,
		try:   tryListOrder,
	},
	{
		Rule: finding.Rule{
			ID:       "live-list-artifacts",
			Severity: finding.Error,
			Section:  "§3.1.4",
			Demand:   "ListTasks leaves out artifacts unless it is asked for them.",
			Fix:      "Omit the field altogether unless includeArtifacts is true.",
		},
		stage: stageAfterTasks,
		try:   tryListArtifacts,
	},
	{
		Rule: finding.Rule{
			ID:       "live-list-page-size",
			Severity: finding.Warning,
			Section:  "§3.1.4, §3.3.2",
			Demand:   "A pageSize outside 1 to 100 is refused.",
			Fix:      "Answer with a validation error, rather than choosing another size.",
		},
		stage: stageAfterTasks,
		try:   tryPageSizes,
	},
	{
		Rule: finding.Rule{
			ID:       "live-list-paging",
			Severity: finding.Error,
			Section:  "§3.1.4",
			Demand:   "A page has at most pageSize tasks, and following nextPageToken gives each task once.",
			Fix:      "Cut the list at pageSize, and start each page just after the task that its token stands for.",
		},
		stage: stageAfterTasks,
		try:   tryPaging,
	},
	{
		Rule: finding.Rule{
			ID:       "live-list-filters",
			Severity: finding.Error,
			Section:  "§3.1.4",
			Demand:   "ListTasks gives just the tasks that match its contextId and status.",
			Fix:      "Apply each filter before counting the tasks and cutting them into pages.",
		},
		stage: stageAfterTasks,
		try:   tryFilters,
	},
	{
		// Only a note: no MUST names this filter, and a client that gets too much can filter by the timestamps itself.
		Rule: finding.Rule{
			ID:       "live-list-since",
			Severity: finding.Info,
			Section:  "§3.1.4",
			Demand:   "ListTasks leaves out the tasks from before statusTimestampAfter.",
			Fix:      "Compare each task's status timestamp with it.",
		},
		stage: stageAfterTasks,
		try:   tryTimeFilter,
	},
}

var pageFields = []struct {
	name string
	kind jsondoc.Kind
}{
	{"tasks", jsondoc.Array},
	{"nextPageToken", jsondoc.String},
	{"pageSize", jsondoc.Number},
	{"totalSize", jsondoc.Number},
}

func listTasks(c caller) *response {
	return c.do(listCall(protocol.TaskFilter{PageSize: listLength}))
}

// requireTaskPage returns the first page of tasks. If there is none, it skips the trial.
func requireTaskPage(t *trial) (page node, ok bool) {
	resp := t.taskList()
	if t.requireResponse(resp) && resp.refused() {
		t.skip("ListTasks gave %s.", resp.outcome())
	}
	return resp.result(), resp.succeeded()
}

func tryListFields(t *trial) {
	page, ok := requireTaskPage(t)
	if !ok {
		resp := t.taskList()
		if resp.skipReason == "" && !resp.isError(protocol.UnsupportedOperation) {
			t.reportAt(resp.errorNode(), "ListTasks gave %s", resp.outcome())
		}
		return
	}

	for _, want := range pageFields {
		if field := page.child(want.name); field.Kind() != want.kind {
			t.reportAt(field, "The page's %s is missing, or is not a JSON %s", want.name, want.kind)
		}
	}

	hasAllTasks := page.Get("totalSize").Text() == strconv.Itoa(page.Get("tasks").Len())
	nextToken := page.child("nextPageToken")
	if hasAllTasks && nextToken.Str() != "" {
		t.reportAt(nextToken, "The page has all the tasks, and yet a nextPageToken")
	}
}

func tryListOrder(t *trial) {
	page, _ := requireTaskPage(t)

	var previous time.Time
	compared := false
	for _, task := range page.child("tasks").items() {
		timestamp := task.child("status").child("timestamp")
		updated, err := time.Parse(time.RFC3339, timestamp.Str())
		if err != nil {
			continue
		}

		compared = !previous.IsZero()
		if compared && updated.After(previous) {
			t.reportAt(timestamp, "A task is listed after one that was updated earlier")
		}
		previous = updated
	}

	if !compared {
		t.skip("The list has fewer than two tasks with timestamps.")
	}
}

func tryListArtifacts(t *trial) {
	page, _ := requireTaskPage(t)

	anyCompleted := false
	for _, task := range page.child("tasks").items() {
		state, _ := protocol.ParseState(task.At("/status/state").Str())
		if state == protocol.Completed {
			anyCompleted = true
		}

		if artifacts := task.child("artifacts"); artifacts.Value != nil {
			t.reportAt(artifacts, "A listed task has an artifacts field, which was not asked for")
		}
	}

	if !anyCompleted {
		t.skip("The list has no completed task, which might have artifacts.")
	}
}

// tryPageSizes leaves out zero, which many protobuf libraries cannot distinguish from an unset size.
func tryPageSizes(t *trial) {
	if _, ok := requireTaskPage(t); !ok {
		return
	}

	for _, size := range []int{-1, 101} {
		resp := t.do(listCall(protocol.TaskFilter{PageSize: size}))
		t.checkValidationError(fmt.Sprintf("A pageSize of %d", size), resp)
	}
}
