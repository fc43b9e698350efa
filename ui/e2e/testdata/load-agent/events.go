package main

import (
	"fmt"

	"github.com/google/uuid"
)

// event is a StreamResponse in JSON. It is formatted directly, to fix its key order and its size.
type event []byte

const (
	// taskSlot is as long as a UUID, so that writing one over it changes no length prefix.
	taskSlot = "tttttttttttttttttttttttttttttttttttt"

	contextField   = `"contextId":"7d0f4c1e-52b9-4a57-9a43-0c6f1b2e8d11"`
	updateFields   = `"taskId":"` + taskSlot + `",` + contextField
	timestampField = `"timestamp":"2027-01-02T10:00:00.000Z"`
)

func submitted() event {
	return event(`{"task":{"id":"` + taskSlot + `",` + contextField +
		`,"status":{"state":"TASK_STATE_SUBMITTED",` + timestampField + `}}}`)
}

func statusUpdate(state, moreFields string) event {
	return event(`{"statusUpdate":{` + updateFields +
		`,"status":{"state":"` + state + `",` + timestampField + moreFields + `}}}`)
}

func working(step int) event {
	const message = `,"message":{"messageId":"%s","role":"ROLE_AGENT","parts":[{"text":"step %d"}]}`
	return statusUpdate("TASK_STATE_WORKING", fmt.Sprintf(message, uuid.NewString(), step))
}

// adkToken is a word in a status update, as ADK for Python sends it.
func adkToken(n int) event {
	const message = `"message":{"messageId":"%s","role":"ROLE_AGENT","parts":[{"text":"word%d "}]}`
	const metadata = `"metadata":{"adk_author":"weather_agent","adk_user_id":"A2A_USER_7d0f4c1e-52b9-4a57-9a43-0c6f1b2e8d11",` +
		`"adk_session_id":"7d0f4c1e-52b9-4a57-9a43-0c6f1b2e8d11","adk_app_name":"weather_agent",` +
		`"adk_invocation_id":"e-5b1f0c7a-91d2-4c3e-8f60-2a7d9e4b1c35","adk_event_id":"%s",` +
		`"adk_actions":{"stateDelta":{},"artifactDelta":{},"requestedAuthConfigs":{},"requestedToolConfirmations":{}}}`

	return fmt.Appendf(nil, `{"statusUpdate":{`+updateFields+
		`,"status":{"state":"TASK_STATE_WORKING",`+message+`,`+timestampField+`},`+metadata+`}}`,
		uuid.NewString(), n, uuid.NewString())
}

func completed() event { return statusUpdate("TASK_STATE_COMPLETED", "") }

// chunk takes text as JSON spells it.
func chunk(text string, appended, last bool) event {
	return fmt.Appendf(nil, `{"artifactUpdate":{`+updateFields+
		`,"artifact":{"artifactId":"result","name":"result","parts":[{"text":"%s"}]},"append":%t,"lastChunk":%t}}`,
		text, appended, last)
}
