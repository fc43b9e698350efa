package tracecontext

import (
	"strings"
	"testing"
)

const (
	traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	spanID  = "00f067aa0ba902b7"
	valid   = "00-" + traceID + "-" + spanID + "-01"
)

func TestParseParent(t *testing.T) {
	for _, header := range []string{valid, " " + valid + "\t", "cc" + valid[2:] + "-later-fields"} {
		if got := ParseParent(header); got.String() != valid {
			t.Errorf("%q gave %+v", header, got)
		}
	}

	for _, header := range []string{
		"", "00", valid + "-more", valid + "," + valid, valid[:len(valid)-1], strings.ToUpper(valid), "ff" + valid[2:],
		strings.Replace(valid, traceID, strings.Repeat("0", TraceIDLength), 1),
		strings.Replace(valid, spanID, UnknownSpan, 1),
		strings.Replace(valid, "a3ce", "a3xe", 1),
	} {
		if got := ParseParent(header); got != (Parent{}) {
			t.Errorf("%q gave %+v", header, got)
		}
	}
}

func TestALoneSenderSaysNothingButRandomIDs(t *testing.T) {
	sender := NewSender("")
	first := sender.NewCall()
	second := sender.NewCall()

	isOneTrace := ParseParent(first.Parent).TraceID == sender.TraceID && strings.Contains(second.Parent, sender.TraceID)
	if !isOneTrace || first == second || first.State != "" || NewSender("").TraceID == sender.TraceID {
		t.Errorf("%+v and %+v", first, second)
	}
}

func TestAServedCallsTraceIsContinued(t *testing.T) {
	unsampled := strings.TrimSuffix(valid, "1") + "0"
	state := "rojo=1, a2adesk=0123456789abcdef,broken,congo=t6\n1," + strings.Repeat("k=v,", 200)
	sent := SenderFor("Trip", unsampled, state).NewCall()

	parent := ParseParent(sent.Parent)
	if parent.TraceID != traceID || parent.SpanID == spanID || parent.Flags != "00" {
		t.Errorf("sent %s", sent.Parent)
	}

	want := "a2adesk=" + parent.SpanID + "-" + spanID + ",rojo=1" + strings.Repeat(",k=v", maxStateEntries-2)
	if sent.State != want || ParseMark("x=y, "+sent.State) != (Mark{Span: parent.SpanID, For: spanID}) {
		t.Errorf("sent %s", sent.State)
	}

	// W3C has a tracestate dropped with a traceparent that is malformed.
	afresh := SenderFor("Trip", "nonsense", "rojo=1").NewCall()
	if ParseMark(afresh.State).For != UnknownSpan || strings.Contains(afresh.State, "rojo") {
		t.Errorf("sent %+v", afresh)
	}
}
