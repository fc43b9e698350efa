package sdkfix

// This file holds helpers, not a workaround. The SDK shares one event among all subscribers of a task, so
// the workarounds change only copies.

import "github.com/a2aproject/a2a-go/v2/a2a"

// editCopy returns a shallow copy of original with edit applied, or nil if original is nil.
func editCopy[T any](original *T, edit func(*T)) *T {
	if original == nil {
		return nil
	}

	changed := *original
	edit(&changed)
	return &changed
}

// mapSlice returns a new slice with convert applied to each item, or nil if items is nil.
func mapSlice[T any](items []T, convert func(T) T) []T {
	if items == nil {
		return nil
	}

	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// dataMapper replaces the value of a data part. Its methods return copies in which it has been applied to each one.
type dataMapper func(value any) any

// payload takes the payload of any reply.
func (m dataMapper) payload(payload any) any {
	switch p := payload.(type) {
	case *a2a.Message:
		return m.message(p)
	case *a2a.Task:
		return m.task(p)
	case *a2a.TaskStatusUpdateEvent:
		return editCopy(p, func(e *a2a.TaskStatusUpdateEvent) { e.Status.Message = m.message(e.Status.Message) })
	case *a2a.TaskArtifactUpdateEvent:
		return editCopy(p, func(e *a2a.TaskArtifactUpdateEvent) { e.Artifact = m.artifact(e.Artifact) })
	case *a2a.ListTasksResponse:
		return editCopy(p, func(page *a2a.ListTasksResponse) { page.Tasks = mapSlice(page.Tasks, m.task) })
	default:
		return payload
	}
}

func (m dataMapper) task(task *a2a.Task) *a2a.Task {
	return editCopy(task, func(t *a2a.Task) {
		t.Status.Message = m.message(t.Status.Message)
		t.History = mapSlice(t.History, m.message)
		t.Artifacts = mapSlice(t.Artifacts, m.artifact)
	})
}

func (m dataMapper) message(message *a2a.Message) *a2a.Message {
	return editCopy(message, func(c *a2a.Message) { c.Parts = mapSlice(c.Parts, m.part) })
}

func (m dataMapper) artifact(artifact *a2a.Artifact) *a2a.Artifact {
	return editCopy(artifact, func(a *a2a.Artifact) { a.Parts = mapSlice(a.Parts, m.part) })
}

func (m dataMapper) part(part *a2a.Part) *a2a.Part {
	return editCopy(part, func(p *a2a.Part) {
		if data, isData := p.Content.(a2a.Data); isData {
			p.Content = a2a.Data{Value: m(data.Value)}
		}
	})
}
