package live

import (
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// artifactSet is a task's artifacts, as one route gave them.
type artifactSet struct {
	// ids are in the order that the artifacts first came.
	ids   []string
	parts map[string][]protocol.Part
}

// collectArtifacts applies events as a client would.
func collectArtifacts(events []sighting) artifactSet {
	set := artifactSet{parts: map[string][]protocol.Part{}}

	for _, event := range events {
		isInEvent := map[string]bool{}
		for _, artifact := range event.Artifacts {
			earlier, isKnown := set.parts[artifact.ID]
			if !isKnown {
				set.ids = append(set.ids, artifact.ID)
			}
			if !event.Append && !isInEvent[artifact.ID] {
				earlier = nil
			}

			set.parts[artifact.ID] = append(earlier, artifact.Parts...)
			isInEvent[artifact.ID] = true
		}
	}

	return set
}

// contents returns each artifact that holds something, in a form that does not depend on how its text was cut
// into chunks or on how its data was spelt.
func (s artifactSet) contents() map[string]string {
	contents := map[string]string{}
	for id, parts := range s.parts {
		var content strings.Builder
		for _, part := range parts {
			content.WriteString(comparableContent(part))
		}

		if content.Len() > 0 {
			contents[id] = content.String()
		}
	}

	return contents
}

func comparableContent(part protocol.Part) string {
	if part.Kind != protocol.DataPart {
		return part.Content
	}

	data, err := jsondoc.Parse(part.Content)
	if err != nil {
		return part.Content
	}

	return data.SortedString()
}

// finishedView is a finished task's artifacts, with the sighting that completed them.
type finishedView struct {
	sighting
	contents map[string]string
}

// finishedViews returns a view from each response that must have all of a finished task's artifacts.
func finishedViews(task *taskRecord) []finishedView {
	end, isOver := task.firstSighting(protocol.State.IsTerminal)
	if !isOver {
		return nil
	}

	var views []finishedView
	for _, s := range task.sightings {
		hasView := slices.ContainsFunc(views, func(v finishedView) bool { return v.source == s.source })
		if s.state() != end.state() || hasView {
			continue
		}

		switch operation := s.source.Operation; {
		case operation == protocol.Stream:
			streamed := collectArtifacts(s.source.sightings())
			views = append(views, finishedView{sighting: s, contents: streamed.contents()})
		case operation == protocol.Send, operation == protocol.GetTask, s.source.Filter.Artifacts:
			views = append(views, finishedView{sighting: s, contents: collectArtifacts([]sighting{s}).contents()})
		}
	}

	return views
}

func checkSameArtifacts(t *trial, task *taskRecord) bool {
	views := finishedViews(task)
	if len(views) < 2 {
		return false
	}

	first := views[0]
	for _, view := range views[1:] {
		here := view.source.Operation
		there := first.source.Operation

		switch {
		case maps.Equal(first.contents, view.contents):
		case len(first.contents) != len(view.contents):
			t.reportAt(view.at, "%s gave a %s task with %s, where %s gave %d",
				here, view.state(), human.Count(len(view.contents), "artifact"), there, len(first.contents))
		case slices.Equal(slices.Sorted(maps.Values(first.contents)), slices.Sorted(maps.Values(view.contents))):
			t.reportAt(view.at, "%s gave a task's artifacts under other ids than %s did", here, there)
		default:
			t.reportAt(view.at, "%s gave an artifact with other content than %s did", here, there)
		}
	}

	return true
}
