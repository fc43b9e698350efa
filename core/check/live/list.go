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
	{Rule: finding.Rule{
		ID: "live-list-fields", Severity: finding.Error, Section: "§3.1.4",
		Demand: "ListTasks gives tasks, pageSize, totalSize and a nextPageToken, which is empty on the last page.",
		Fix:    "Write all four, even when they are empty or zero.",
	}, on: inJSON, stage: lookingBack, try: tryListFields}, // Protobuf cannot tell an empty field from a missing one.
	{Rule: finding.Rule{
		ID: "live-list-order", Severity: finding.Error, Section: "§3.1.4",
		Demand: "ListTasks gives the most recently updated task first.", Fix: "Sort by the status timestamp, descending.",
	}, stage: lookingBack, try: tryListOrder},
	{Rule: finding.Rule{
		ID: "live-list-artifacts", Severity: finding.Error, Section: "§3.1.4",
		Demand: "ListTasks leaves out artifacts unless it is asked for them.", Fix: "Omit the field altogether unless includeArtifacts is true.",
	}, stage: lookingBack, try: tryListArtifacts},
	{Rule: finding.Rule{
		ID: "live-list-page-size", Severity: finding.Error, Section: "§3.1.4, §3.3.2",
		Demand: "A pageSize outside 1 to 100 is refused.", Fix: "Answer with a validation error, rather than choosing another size.",
	}, stage: lookingBack, try: tryPageSizes},
}

func pageOf(size int) question {
	return question{Call: protocol.Call{Operation: protocol.ListTasks, Filter: protocol.TaskFilter{PageSize: size}}}
}

func (k asker) list() *answer { return k.ask(pageOf(20)) }

// page returns the first page of tasks. If there is none, it skips.
func (t *trial) page() (page place, given bool) {
	a := t.listed()
	if t.heard(a) && a.refused() {
		t.skip("ListTasks gave %s.", a.outcome())
	}
	return a.result(), a.succeeded()
}

func tryListFields(t *trial) {
	page, given := t.page()
	if a := t.listed(); !given {
		if a.obstacle == "" && !a.is(protocol.UnsupportedOperation) {
			t.flagAt(a.errorPlace(), "ListTasks gave %s", a.outcome())
		}
		return
	}

	for _, field := range []struct {
		name string
		kind jsondoc.Kind
	}{{"tasks", jsondoc.Array}, {"nextPageToken", jsondoc.String}, {"pageSize", jsondoc.Number}, {"totalSize", jsondoc.Number}} {
		if at := page.child(field.name); at.Kind() != field.kind {
			t.flagAt(at, "The page's %s is missing, or is not a JSON %s", field.name, field.kind)
		}
	}

	isLast := page.Get("totalSize").Text() == strconv.Itoa(page.Get("tasks").Len())
	if next := page.child("nextPageToken"); isLast && next.Str() != "" {
		t.flagAt(next, "The page has all the tasks, and yet a nextPageToken")
	}
}

func tryListOrder(t *trial) {
	page, _ := t.page()
	var before time.Time
	compared := false
	for _, task := range page.child("tasks").items() {
		stamp := task.child("status").child("timestamp")
		updated, err := time.Parse(time.RFC3339, stamp.Str())
		if err != nil {
			continue
		}

		compared = !before.IsZero()
		if compared && updated.After(before) {
			t.flagAt(stamp, "A task is listed after one that was updated earlier")
		}

		before = updated
	}

	if !compared {
		t.skip("The list has fewer than two tasks with timestamps.")
	}
}

func tryListArtifacts(t *trial) {
	page, _ := t.page()
	anyCompleted := false
	for _, task := range page.child("tasks").items() {
		state, _ := protocol.ParseState(task.At("/status/state").Str())
		anyCompleted = anyCompleted || state == protocol.Completed
		if artifacts := task.child("artifacts"); artifacts.Value != nil {
			t.flagAt(artifacts, "A listed task has an artifacts field, which was not asked for")
		}
	}

	if !anyCompleted {
		t.skip("The list has no completed task, which might have artifacts.")
	}
}

// tryPageSizes leaves out zero, which many protobuf libraries cannot tell from no size at all.
func tryPageSizes(t *trial) {
	if _, given := t.page(); !given {
		return
	}
	for _, size := range []int{-1, 101} {
		t.expectRefusal(fmt.Sprintf("A pageSize of %d", size), t.ask(pageOf(size)))
	}
}

// expectRefusal is for an invalid request, for which the specification gives only examples of codes.
func (t *trial) expectRefusal(what string, a *answer) {
	if t.heard(a) && !a.blamesRequest() {
		t.flagAt(a.errorPlace(), "%s gave %s, not a validation error", what, a.outcome())
	}
}
