package protocol

import (
	"cmp"
	"slices"
	"strconv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Result returns what a reply that is not an event holds, or the error that it reports.
func Result(frame string) (*jsondoc.Value, *fault.Fault) {
	doc, err := jsondoc.Parse(cmp.Or(frame, "{}"))
	if err != nil {
		return nil, fault.New(fault.BadReply, "The agent's answer is not JSON (%v)", err).WithDetails(human.Line(frame, 2000))
	}
	if why := errorIn(doc); why != nil {
		return nil, why
	}
	return cmp.Or(doc.Get("result"), doc), nil
}

// member finds a member by its name in camelCase, or in the snake_case that protobuf also allows.
func member(object *jsondoc.Value, name string) *jsondoc.Value {
	for _, m := range object.Members() {
		if jsondoc.CamelCase(m.Key) == name {
			return m.Value
		}
	}
	return nil
}

// listIn returns the items under a name or, as 0.3 has it, of the result itself.
func listIn(result *jsondoc.Value, name string) []*jsondoc.Value {
	return slices.Clone(cmp.Or(result.Get(name), result).Items())
}

// TaskPage is one page of an agent's tasks.
type TaskPage struct {
	Tasks []Event
	// Next is the token of the page after this, if there is one.
	Next        string
	Size, Total int
}

// ReadTaskPage reads the result of ListTasks.
func (d *Decoder) ReadTaskPage(result *jsondoc.Value) TaskPage {
	page := TaskPage{Next: member(result, "nextPageToken").Str()}
	page.Size, _ = strconv.Atoi(member(result, "pageSize").Text())
	page.Total, _ = strconv.Atoi(member(result, "totalSize").Text())

	for _, item := range listIn(result, "tasks") {
		page.Tasks = append(page.Tasks, d.Decode(ListTasks, `{"result":{"task":`+item.String()+`}}`))
	}
	return page
}

// String returns the page as a 1.0 ListTasksResponse.
func (p TaskPage) String() string {
	e := encoder{out: []byte(`{"tasks":[`)}
	for i := range p.Tasks {
		e.raw("", p.Tasks[i].BareJSON())
	}

	e.out = append(e.out, ']')
	e.quoted("nextPageToken", p.Next)
	e.count("pageSize", new(cmp.Or(p.Size, len(p.Tasks))))
	e.count("totalSize", new(max(p.Total, len(p.Tasks))))
	e.close()
	return string(e.out)
}

// BareJSON returns a task, or any other event, as 1.0 JSON without the wrapper that names its kind.
func (ev *Event) BareJSON() string {
	wrapped := string(ev.AppendJSON(nil))
	doc, _ := jsondoc.Parse(wrapped)
	for _, m := range doc.Members() {
		if eventKinds[m.Key] == ev.Kind {
			return m.Value.String()
		}
	}
	return wrapped
}
