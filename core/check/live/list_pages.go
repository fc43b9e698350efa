package live

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/protocol"
)

const (
	// listLength is the size of the page that smaller pages and filtered lists are compared with.
	listLength = 20
	// maxPages is how far a list is followed.
	maxPages = 5

	reasonListChanged = "Others changed the agent's tasks while they were being listed."
)

// listFlaw is a finding that stands only if the list did not change meanwhile.
type listFlaw struct {
	at      node
	message string
}

// reportIfListUnchanged lists the tasks again, and reports the flaws unless others have changed the list.
func reportIfListUnchanged(t *trial, before *response, flaws []listFlaw) {
	if len(flaws) == 0 {
		return
	}

	after := t.do(listCall(before.Filter))
	isSame := func(a, b sighting) bool {
		return a.TaskID == b.TaskID && a.state() == b.state() && a.Status.Timestamp == b.Status.Timestamp
	}
	if !slices.EqualFunc(before.listedTasks(), after.listedTasks(), isSame) {
		t.skip(reasonListChanged)
		return
	}

	for _, flaw := range flaws {
		t.reportAt(flaw.at, "%s", flaw.message)
	}
}

func hasTask(tasks []sighting, id string) bool {
	return slices.ContainsFunc(tasks, func(task sighting) bool { return task.TaskID == id })
}

// updatedAt is zero if the task has no timestamp.
func updatedAt(task sighting) time.Time {
	updated, _ := time.Parse(time.RFC3339, task.Status.Timestamp)
	return updated
}

// tryPaging follows the first pages of all tasks, and then those of one context, which has a last page.
func tryPaging(t *trial) {
	if _, ok := requireTaskPage(t); !ok {
		return
	}

	all := t.taskList()
	count := len(all.listedTasks())
	if count < 2 {
		t.skip("The list has fewer than two tasks.")
		return
	}

	reportIfListUnchanged(t, all, pagingFlaws(t, all, min(2, count-1)))

	if own := t.contextList(); len(own.listedTasks()) > 1 {
		reportIfListUnchanged(t, own, pagingFlaws(t, own, 1))
	}
}

// pagingFlaws reads in small pages what came as one, and compares the two.
func pagingFlaws(t *trial, whole *response, pageSize int) []listFlaw {
	filter := protocol.TaskFilter{ContextID: whole.Filter.ContextID, PageSize: pageSize}
	all := whole.listedTasks()

	var paged []sighting
	var resp *response
	flaw := func(message string) []listFlaw { return []listFlaw{{at: resp.lastNode(), message: message}} }

	for range maxPages {
		resp = t.do(listCall(filter))
		if !t.requireResponse(resp) {
			return nil
		}

		tasks := resp.listedTasks()
		page := resp.page()
		switch {
		case resp.refused():
			return flaw("Asking for a page gave " + resp.outcome())
		case len(tasks) > pageSize:
			return flaw("A page has more tasks than its pageSize of " + human.Number(pageSize))
		case slices.ContainsFunc(tasks, func(task sighting) bool { return hasTask(paged, task.TaskID) }):
			return flaw("The page for a pageToken repeats a task of an earlier page")
		case page.Total != whole.page().Total:
			return flaw("The totalSize changes with the page, and so is not the number of all matching tasks")
		}

		paged = append(paged, tasks...)
		filter.PageToken = page.Next
		if page.Next == "" {
			break
		}
		if whole.page().Next == "" && len(paged) >= len(all) {
			return flaw("The last page has a nextPageToken")
		}
	}

	// Tasks that were updated at the same time may come in any order.
	for _, task := range all {
		wasDue := filter.PageToken == "" || len(paged) > 0 && updatedAt(task).After(updatedAt(paged[len(paged)-1]))
		if wasDue && !hasTask(paged, task.TaskID) {
			return flaw("Following the pages misses a task that one large page has")
		}
	}

	return nil
}

// filterCase is a filter, with the tasks that it should let through.
type filterCase struct {
	name    string
	filter  protocol.TaskFilter
	matches func(sighting) bool
	// allowsMore is set if another rule reports tasks that should not have passed.
	allowsMore bool
}

func contextFilter(id string) filterCase {
	return filterCase{
		name:    "contextId",
		filter:  protocol.TaskFilter{ContextID: id},
		matches: func(task sighting) bool { return task.ContextID == id },
	}
}

func stateFilter(state protocol.State) filterCase {
	return filterCase{
		name:    "status",
		filter:  protocol.TaskFilter{State: state},
		matches: func(task sighting) bool { return task.state() == state },
	}
}

func timeFilter(after time.Time) filterCase {
	return filterCase{
		name:    "statusTimestampAfter",
		filter:  protocol.TaskFilter{After: after},
		matches: func(task sighting) bool { return !updatedAt(task).Before(after) },
	}
}

// filtersFor returns filters that the newest task passes, and ones for its context and state that it does not.
func filtersFor(newest sighting) []filterCase {
	otherState := protocol.Canceled
	if newest.state() != protocol.Completed {
		otherState = protocol.Completed
	}

	filters := []filterCase{contextFilter(uuid.NewString()), stateFilter(otherState)}
	if newest.ContextID != "" {
		filters = append(filters, contextFilter(newest.ContextID))
	}
	if slices.Contains(protocol.States, newest.state()) {
		filters = append(filters, stateFilter(newest.state()))
	}

	// The time is well clear of the check's tasks, since an agent may round a timestamp.
	if updated := updatedAt(newest).Truncate(time.Second); !updated.IsZero() {
		recent := timeFilter(updated.Add(-time.Hour))
		recent.allowsMore = true
		filters = append(filters, recent)
	}

	return filters
}

func tryFilters(t *trial) {
	if _, ok := requireTaskPage(t); !ok {
		return
	}

	checkOwnTasksListed(t)

	all := t.taskList().listedTasks()
	if len(all) == 0 {
		t.skip("The list has no task.")
		return
	}

	var flaws []listFlaw
	for _, c := range filtersFor(all[0]) {
		flaws = append(flaws, filterFlaws(t, c, all)...)
	}
	reportIfListUnchanged(t, t.taskList(), flaws)
}

func tryTimeFilter(t *trial) {
	if _, ok := requireTaskPage(t); !ok {
		return
	}

	all := t.taskList().listedTasks()
	if len(all) == 0 || updatedAt(all[0]).IsZero() {
		t.skip("The list has no task with a timestamp.")
		return
	}

	future := timeFilter(updatedAt(all[0]).Truncate(time.Second).Add(time.Hour))
	reportIfListUnchanged(t, t.taskList(), filterFlaws(t, future, all))
}

func filterFlaws(t *trial, c filterCase, all []sighting) []listFlaw {
	c.filter.PageSize = listLength
	resp := t.do(listCall(c.filter))
	if !t.requireResponse(resp) {
		return nil
	}
	if resp.refused() {
		return []listFlaw{{at: resp.errorNode(), message: "Filtering by " + c.name + " gave " + resp.outcome()}}
	}

	listed := resp.listedTasks()
	for _, task := range listed {
		if !c.matches(task) && !c.allowsMore {
			return []listFlaw{{at: task.at, message: "Filtering by " + c.name + " gave a task that does not match"}}
		}
	}

	page := resp.page()
	if page.Next != "" {
		return nil
	}

	for _, task := range all {
		if c.matches(task) && !hasTask(listed, task.TaskID) && len(listed) < listLength {
			return []listFlaw{{at: task.at, message: "Filtering by " + c.name + " left out a task that matches"}}
		}
	}
	if page.Total > len(listed) && len(listed) < listLength {
		return []listFlaw{{at: resp.lastNode(), message: "The totalSize counts tasks that the filter leaves out"}}
	}

	return nil
}

// listOwnContext lists a context of the check's own with its artifacts, which the ledger then compares.
func listOwnContext(c caller) *response {
	contextID, _ := busiestContext(c.session)
	if contextID == "" {
		return notSent(reasonNoTask)
	}
	return c.do(listCall(protocol.TaskFilter{ContextID: contextID, PageSize: listLength, Artifacts: true}))
}

// checkOwnTasksListed looks for the tasks that share a context, and for one task in each final state.
func checkOwnTasksListed(t *trial) {
	_, sharing := busiestContext(t.session)
	for _, task := range sharing {
		checkListed(t, t.contextList(), task)
	}

	tasks := t.ledger().judgeable()
	for _, state := range protocol.States {
		isInState := func(task *taskRecord) bool { return task.wasEver(state) && task.contextID() != "" }
		if i := slices.IndexFunc(tasks, isInState); i >= 0 && state.IsTerminal() {
			filter := protocol.TaskFilter{ContextID: tasks[i].contextID(), PageSize: listLength}
			checkListed(t, t.do(listCall(filter)), tasks[i])
		}
	}
}

func checkListed(t *trial, list *response, task *taskRecord) {
	if !list.succeeded() || list.page().Next != "" || hasTask(list.listedTasks(), task.id) {
		return
	}

	if t.do(taskCall(task.id, protocol.GetTask)).succeeded() {
		t.report(list, "The list for a contextId leaves out a task that GetTask gives in that context")
	}
}
