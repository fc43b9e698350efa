package host

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

const (
	defaultPageSize      = 50
	maxPageSize          = 100
	defaultHistoryLength = 100
)

// listPosition is a task's place in a list. A page token holds one, so it still works once that task is dropped.
type listPosition struct {
	statusNanos int64
	id          a2a.TaskID
}

// compare puts the latest status first.
func (p listPosition) compare(other listPosition) int {
	return cmp.Or(cmp.Compare(other.statusNanos, p.statusNanos), cmp.Compare(other.id, p.id))
}

func (p listPosition) pageToken() string {
	return base64.URLEncoding.EncodeToString(fmt.Appendf(nil, "%d_%s", p.statusNanos, p.id))
}

func parsePageToken(token string) (listPosition, error) {
	decoded, decodeErr := base64.URLEncoding.DecodeString(token)
	digits, id, hasID := strings.Cut(string(decoded), "_")
	nanos, parseErr := strconv.ParseInt(digits, 10, 64)
	if decodeErr != nil || !hasID || parseErr != nil {
		return listPosition{}, a2a.ErrParseError
	}

	return listPosition{statusNanos: nanos, id: a2a.TaskID(id)}, nil
}

func (m *taskMemory) List(_ context.Context, request *a2a.ListTasksRequest) (*a2a.ListTasksResponse, error) {
	pageSize := cmp.Or(request.PageSize, defaultPageSize)
	if pageSize < 1 || pageSize > maxPageSize {
		const format = "page size must be between 1 and %d inclusive, got %d: %w"
		return nil, fmt.Errorf(format, maxPageSize, pageSize, a2a.ErrInvalidRequest)
	}

	page := m.matching(request)
	slices.SortFunc(page, func(a, b *keptTask) int { return a.compare(b.listPosition) })
	response := &a2a.ListTasksResponse{TotalSize: len(page), PageSize: pageSize}

	if request.PageToken != "" {
		last, err := parsePageToken(request.PageToken)
		if err != nil {
			return nil, err
		}
		page = slices.DeleteFunc(page, func(k *keptTask) bool { return k.compare(last) <= 0 })
	}

	if len(page) > pageSize {
		page = page[:pageSize]
		response.NextPageToken = page[pageSize-1].pageToken()
	}

	for _, kept := range page {
		task, err := kept.decode()
		if err != nil {
			return nil, err
		}

		trimForList(task, request)
		response.Tasks = append(response.Tasks, task)
	}

	return response, nil
}

// matching returns the tasks that pass a request's filters.
func (m *taskMemory) matching(request *a2a.ListTasksRequest) []*keptTask {
	m.mu.Lock()
	defer m.mu.Unlock()

	after := request.StatusTimestampAfter

	var tasks []*keptTask
	for _, kept := range m.tasks {
		inContext := request.ContextID == "" || kept.contextID == request.ContextID
		inState := request.Status == a2a.TaskStateUnspecified || kept.state == request.Status
		inTime := after == nil || !time.Unix(0, kept.statusNanos).Before(*after)
		if inContext && inState && inTime {
			tasks = append(tasks, kept)
		}
	}

	return tasks
}

// trimForList leaves out the history and artifacts that a request does not ask for.
func trimForList(task *a2a.Task, request *a2a.ListTasksRequest) {
	historyLength := defaultHistoryLength
	if request.HistoryLength != nil {
		historyLength = max(*request.HistoryLength, 0)
	}

	if excess := len(task.History) - historyLength; excess > 0 {
		task.History = task.History[excess:]
	}
	if !request.IncludeArtifacts {
		task.Artifacts = nil
	}
}
