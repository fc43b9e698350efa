package sdkfix_test

import (
	"testing"

	"go.uber.org/goleak"

	"a2adesk/core/serve/host/sdkfix"
)

func TestASubscriberAfterTheEndStartsNoQueue(t *testing.T) {
	defer goleak.VerifyNone(t)

	queues := sdkfix.RefuseLateSubscribers()
	if _, err := queues.CreateWriter(t.Context(), "t1"); err != nil {
		t.Fatal(err)
	}
	if _, err := queues.CreateReader(t.Context(), "t1"); err != nil {
		t.Fatal("a subscriber in time was refused:", err)
	}
	if err := queues.Destroy(t.Context(), "t1"); err != nil {
		t.Fatal(err)
	}

	if _, err := queues.CreateReader(t.Context(), "t1"); err == nil {
		t.Error("a late subscriber was accepted")
	}
}
