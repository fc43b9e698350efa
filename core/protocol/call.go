package protocol

// Operation is something that a client asks of an agent. Runs store its number.
type Operation uint8

// The operations.
const (
	Send Operation = iota + 1
	Stream
	GetTask
	CancelTask
)

var methods = map[Operation]map[Version]string{
	Send:       {V10: "SendMessage", V03: "message/send"},
	Stream:     {V10: "SendStreamingMessage", V03: "message/stream"},
	GetTask:    {V10: "GetTask", V03: "tasks/get"},
	CancelTask: {V10: "CancelTask", V03: "tasks/cancel"},
}

// String returns the operation's name in 1.0.
func (op Operation) String() string { return methods[op][V10] }

// Sends reports whether the operation carries a message.
func (op Operation) Sends() bool { return op == Send || op == Stream }

// Call is one request, in no particular version.
type Call struct {
	Operation Operation
	// Message and ReturnImmediately are for sending; TaskID is for the other operations.
	Message           Message
	ReturnImmediately bool
	TaskID            string
}

// JSONRPC encodes the call as a JSON-RPC request.
func (c Call) JSONRPC(id string, version Version, tenant string) string {
	e := encoder{version: version}
	e.open("")
	e.text("jsonrpc", "2.0")
	e.text("id", id)
	e.text("method", methods[c.Operation][version])
	e.open("params")
	if version == V10 {
		e.text("tenant", tenant)
	}
	if c.Operation.Sends() {
		e.message("message", &c.Message)
		c.configuration(&e)
	} else {
		e.text("id", c.TaskID)
	}
	e.close()
	e.close()
	return string(e.out)
}

func (c Call) configuration(e *encoder) {
	switch {
	case c.Operation == Stream:
	case e.version == V10 && c.ReturnImmediately:
		e.raw("configuration", `{"returnImmediately":true}`)
	case e.version == V10:
	case c.ReturnImmediately:
		e.raw("configuration", `{"acceptedOutputModes":[],"blocking":false}`)
	default: // 0.3 leaves the default open, and 0.2 requires the modes.
		e.raw("configuration", `{"acceptedOutputModes":[],"blocking":true}`)
	}
}
