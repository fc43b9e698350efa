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
	// Webhook is a push notification from the agent.
	Webhook
	// Console is a frame on a WebSocket that does not speak A2A.
	Console
	GetExtendedCard

	// NumOperations is one more than the highest operation.
	NumOperations
)

// methodNames are an operation's names. A name is empty in a version that lacks the operation.
type methodNames struct {
	v10 string
	// v03 is the name in 0.3's JSON-RPC binding.
	v03    string
	grpc03 string
	v01    string
}

var methods = [NumOperations]methodNames{
	Send: {
		v10:    "SendMessage",
		v03:    "message/send",
		grpc03: "SendMessage",
		v01:    "tasks/send",
	},
	Stream: {
		v10:    "SendStreamingMessage",
		v03:    "message/stream",
		grpc03: "SendStreamingMessage",
		v01:    "tasks/sendSubscribe",
	},
	GetTask: {
		v10:    "GetTask",
		v03:    "tasks/get",
		grpc03: "GetTask",
		v01:    "tasks/get",
	},
	CancelTask: {
		v10:    "CancelTask",
		v03:    "tasks/cancel",
		grpc03: "CancelTask",
		v01:    "tasks/cancel",
	},
	Subscribe: {
		v10:    "SubscribeToTask",
		v03:    "tasks/resubscribe",
		grpc03: "TaskSubscription",
		v01:    "tasks/resubscribe",
	},
	ListTasks: {
		v10:    "ListTasks",
		v03:    "tasks/list",
		grpc03: "ListTasks",
	},
	CreatePush: {
		v10:    "CreateTaskPushNotificationConfig",
		v03:    "tasks/pushNotificationConfig/set",
		grpc03: "CreateTaskPushNotificationConfig",
		v01:    "tasks/pushNotification/set",
	},
	GetPush: {
		v10:    "GetTaskPushNotificationConfig",
		v03:    "tasks/pushNotificationConfig/get",
		grpc03: "GetTaskPushNotificationConfig",
		v01:    "tasks/pushNotification/get",
	},
	ListPush: {
		v10:    "ListTaskPushNotificationConfigs",
		v03:    "tasks/pushNotificationConfig/list",
		grpc03: "ListTaskPushNotificationConfig",
		v01:    "tasks/pushNotification/get",
	},
	DeletePush: {
		v10:    "DeleteTaskPushNotificationConfig",
		v03:    "tasks/pushNotificationConfig/delete",
		grpc03: "DeleteTaskPushNotificationConfig",
	},
	GetExtendedCard: {
		v10:    "GetExtendedAgentCard",
		v03:    "agent/getAuthenticatedExtendedCard",
		grpc03: "GetAgentCard",
	},

	// These are not A2A methods. Their names are only for display.
	GetResult: {v10: "GetResult"},
	Webhook:   {v10: "Webhook"},
	Console:   {v10: "Console"},
}

// jsonRPCMethod returns the operation's JSON-RPC method in a version, or "" if that version lacks it.
func (op Operation) jsonRPCMethod(version Version) string {
	names := methods[op]
	switch version {
	case V10:
		return names.v10
	case V03:
		return names.v03
	case V01:
		return names.v01
	default:
		return ""
	}
}

// String returns the operation's name in 1.0.
func (op Operation) String() string {
	if op >= NumOperations {
		return ""
	}
	return methods[op].v10
}

// OperationForMethod returns the operation of a JSON-RPC method in any version, or zero.
func OperationForMethod(method string) Operation {
	for op, names := range methods {
		if method == names.v10 || method == names.v03 || method == names.v01 {
			return Operation(op)
		}
	}
	return 0
}

func (op Operation) isOnlyForDisplay() bool { return methods[op].v03 == "" }

// SendsMessage reports whether the operation carries a message.
func (op Operation) SendsMessage() bool { return op == Send || op == Stream }

// IsStreaming reports whether the response is a series of frames.
func (op Operation) IsStreaming() bool { return op == Stream || op == Subscribe }

// BringsEvents reports whether the response tells of one task's progress.
func (op Operation) BringsEvents() bool {
	return op.SendsMessage() || op == GetTask || op == CancelTask || op == Subscribe || op == GetResult
}

// IsReadOnly reports whether the operation changes nothing, so that it is safe to repeat.
func (op Operation) IsReadOnly() bool {
	switch op {
	case GetTask, Subscribe, ListTasks, GetPush, ListPush, GetResult, GetExtendedCard:
		return true
	default:
		return false
	}
}

// ServiceParams is the member of a request on a WebSocket that stands in for its headers.
const ServiceParams = "serviceParams"
