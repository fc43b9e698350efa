package sdkfix

// The SDK sends null for the tasks of an empty page.
//
// We send an empty list.

import (
	"context"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// ReplaceNullTaskList returns an interceptor that gives an empty page of tasks an empty list.
func ReplaceNullTaskList() a2asrv.CallInterceptor {
	return emptyListInterceptor{}
}

type emptyListInterceptor struct {
	a2asrv.PassthroughCallInterceptor
}

func (emptyListInterceptor) After(_ context.Context, _ *a2asrv.CallContext, response *a2asrv.Response) error {
	page, _ := response.Payload.(*a2a.ListTasksResponse)
	if page != nil && page.Tasks == nil {
		page.Tasks = []*a2a.Task{}
	}
	return nil
}
