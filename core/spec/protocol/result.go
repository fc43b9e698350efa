package protocol

import (
	"slices"
	"strconv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// ParseResult returns the result of a reply that is not an event, or the error that the reply reports.
func ParseResult(frame string) (*jsondoc.Value, *fault.Fault) {
	if frame == "" {
		frame = "{}"
	}

	doc, err := jsondoc.Parse(frame)
	if err != nil {
		excerpt := human.Line(frame, 2000)
		return nil, fault.New(fault.BadReply, "The agent's answer is not JSON (%v)", err).WithDetails(excerpt)
	}
	if agentErr := findError(doc); agentErr != nil {
		return nil, agentErr
	}

	if result := doc.Get("result"); result != nil {
		return result, nil
	}
	return doc, nil
}

// isPresent reports whether a value exists and is not null.
func isPresent(v *jsondoc.Value) bool {
	return v.Kind() != jsondoc.Absent && v.Kind() != jsondoc.Null
}

// protoField finds a member by its name in camelCase, or in the snake_case that protobuf also allows.
func protoField(object *jsondoc.Value, name string) *jsondoc.Value {
	for _, m := range object.Members() {
		if jsondoc.CamelCase(m.Key) == name {
			return m.Value
		}
	}
	return nil
}

// listItems returns a copy of the items under a name. In 0.3 the result is itself the list.
func listItems(result *jsondoc.Value, name string) []*jsondoc.Value {
	list := result.Get(name)
	if list == nil {
		list = result
	}
	return slices.Clone(list.Items())
}

// TaskPage is one page of an agent's tasks.
type TaskPage struct {
	Tasks []Event
	// Next is the token of the next page, if there is one.
	Next  string
	Size  int
	Total int
}

// ReadTaskPage reads the result of ListTasks.
func (d *Decoder) ReadTaskPage(result *jsondoc.Value) TaskPage {
	page := TaskPage{Next: protoField(result, "nextPageToken").Str()}
	page.Size, _ = strconv.Atoi(protoField(result, "pageSize").Text())
	page.Total, _ = strconv.Atoi(protoField(result, "totalSize").Text())

	for _, item := range listItems(result, "tasks") {
		frame := `{"result":{"task":` + item.String() + `}}`
		page.Tasks = append(page.Tasks, d.Decode(ListTasks, frame))
	}
	return page
}

// String returns the page as a 1.0 ListTasksResponse.
func (p TaskPage) String() string {
	size := p.Size
	if size == 0 {
		size = len(p.Tasks)
	}
	total := max(p.Total, len(p.Tasks))

	e := encoder{out: []byte(`{"tasks":[`)}
	for i := range p.Tasks {
		e.writeRaw("", p.Tasks[i].BareJSON())
	}
	e.out = append(e.out, ']')

	e.writeRequiredString("nextPageToken", p.Next)
	e.writeInt("pageSize", &size)
	e.writeInt("totalSize", &total)
	e.endObject()
	return string(e.out)
}

// BareJSON returns a task, or any other event, as 1.0 JSON without the wrapper that names its kind.
func (ev *Event) BareJSON() string {
	wrapped := ev.JSON()
	doc, _ := jsondoc.Parse(wrapped)
	for key, value := range doc.EachMember {
		if eventKinds[key] == ev.Kind {
			return value.String()
		}
	}
	return wrapped
}
