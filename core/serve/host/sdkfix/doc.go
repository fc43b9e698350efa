// Package sdkfix holds the workarounds for the server of the official A2A Go SDK (github.com/a2aproject/a2a-go/v2,
// as of v2.7.0). Each has its own file, which says what the SDK does and what we do about it.
//
// After upgrading the SDK, recheck each one. If the SDK has changed, delete the file and its uses in package host.
//
//	auth_required.go    A task in auth-required accepts no further message.
//	delayed_status.go   A stream is opened with status 200 before the call is authorized.
//	delete_result.go    The JSON-RPC reply to a deletion has neither a result nor an error.
//	early_answer.go     A task that has just asked a question cannot be answered.
//	early_cancel.go     A task that has just asked a question cannot be canceled.
//	empty_list.go       An empty list of tasks is sent as null.
//	extended_card.go    The extended card loses the fields that the SDK has no type for.
//	file_types.go       The check of input modes supports no wildcards, and also refuses text and data.
//	grpc_data.go        The gRPC handlers cannot send raw JSON, or data that is not an object.
//	interrupted.go      A task that is interrupted by shutdown is stored as failed.
//	large_data.go       Large data takes nearly 200 times its size in memory. large_data_http.go is part of it.
//	late_subscriber.go  A subscription that arrives as the task ends leaves a goroutine behind.
//	legacy_list.go      The 0.3 JSON-RPC handler has no tasks/list.
//	patch_version.go    A protocol version with a patch number is refused.
//	raw_json.go         A task that holds raw JSON cannot be copied.
//	resume.go           A stored task cannot be restarted without a message.
//	shutdown.go         Executions keep running after the server is closed.
//	stream_refusal.go   A REST stream is refused with status 200.
//	task_state.go       A call on a task that has just ended gets the wrong error, or none.
//
// A few workarounds are part of other code, and cannot move here. Recheck these too:
//
//   - host.Turn.emit and hosttest's script restart an answered task at submitted, because the SDK ends a stream
//     at a task that needs input.
//   - host.NewDataPart keeps the top level of an object a map, because the SDK wraps any other data for a 0.3 client.
//   - host's newRPCHandler sets Content-Type, which the SDK's 0.3 handler leaves off errors.
//   - host's relay, for the WebSocket binding, replaces the id, which the SDK would round if it is large. It also
//     fills in absent params, which the SDK reports as broken JSON, and the result of a deletion.
//   - host's webhooks replace the SDK's push sender, which speaks only 1.0 and follows redirects.
//   - host's Guard sends 401 and 403 itself, because the SDK's JSON-RPC handlers and streams never do.
//   - Packages mcp and wasm throttle progress, because the SDK copies a task's history with each status message.
package sdkfix
