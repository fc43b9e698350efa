package protocol

// Operation is something that a client asks of an agent. Runs store its number.
type Operation uint8

// The operations.
const (
	Send Operation = iota + 1
	Stream
	GetTask
	CancelTask
	Subscribe
	ListTasks
	CreatePush
	GetPush
	ListPush
	DeletePush
	// GetResult fetches what a site agent's task produced.
	GetResult
	// Webhook is the agent calling us.
	Webhook
	// Console is a frame on a WebSocket that does not speak A2A.
	Console
	GetExtendedCard

	// Operations is one more than the highest.
	Operations
)

// methods names each operation in 1.0, in 0.3's JSON-RPC, in 0.3's gRPC and in 0.1.
var methods = [Operations]struct{ v10, v03, grpc03, v01 string }{
	Send:       {"SendMessage", "message/send", "SendMessage", "tasks/send"},
	Stream:     {"SendStreamingMessage", "message/stream", "SendStreamingMessage", "tasks/sendSubscribe"},
	GetTask:    {"GetTask", "tasks/get", "GetTask", "tasks/get"},
	CancelTask: {"CancelTask", "tasks/cancel", "CancelTask", "tasks/cancel"},
	Subscribe:  {"SubscribeToTask", "tasks/resubscribe", "TaskSubscription", "tasks/resubscribe"},
	ListTasks:  {"ListTasks", "tasks/list", "ListTasks", ""},
	CreatePush: {"CreateTaskPushNotificationConfig", "tasks/pushNotificationConfig/set", "CreateTaskPushNotificationConfig", "tasks/pushNotification/set"},
	GetPush:    {"GetTaskPushNotificationConfig", "tasks/pushNotificationConfig/get", "GetTaskPushNotificationConfig", "tasks/pushNotification/get"},
	ListPush:   {"ListTaskPushNotificationConfigs", "tasks/pushNotificationConfig/list", "ListTaskPushNotificationConfig", "tasks/pushNotification/get"},
	DeletePush: {"DeleteTaskPushNotificationConfig", "tasks/pushNotificationConfig/delete", "DeleteTaskPushNotificationConfig", ""},
	GetResult:  {v10: "GetResult"},
	Webhook:    {v10: "Webhook"},
	Console:    {v10: "Console"},

	GetExtendedCard: {"GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard", "GetAgentCard", ""},
}

// String returns the operation's name in 1.0.
func (op Operation) String() string {
	if op >= Operations {
		return ""
	}
	return methods[op].v10
}

// OperationNamed returns the operation of a JSON-RPC method in any version, or zero.
func OperationNamed(method string) Operation {
	for op, names := range methods {
		if method == names.v10 || method == names.v03 || method == names.v01 {
			return Operation(op)
		}
	}
	return 0
}

// Sends reports whether the operation carries a message.
func (op Operation) Sends() bool { return op == Send || op == Stream }

// Streams reports whether the answer is a series of frames.
func (op Operation) Streams() bool { return op == Stream || op == Subscribe }

// Reads reports whether the operation changes nothing, so that it is safe to repeat.
func (op Operation) Reads() bool {
	return op == GetTask || op == Subscribe || op == ListTasks || op == GetPush || op == ListPush || op == GetResult || op == GetExtendedCard
}
