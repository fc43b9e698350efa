package traffic

import (
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/human"
)

// prefixLines starts each line with a prefix, and escapes the characters that could control a terminal.
func prefixLines(prefix string, texts ...string) string {
	var out strings.Builder
	for _, text := range texts {
		for line := range strings.Lines(human.Visible(text)) {
			out.WriteString(prefix + " " + strings.TrimSuffix(line, "\n") + "\n")
		}
	}

	return out.String()
}

func requestText(e *Exchange, body string) string {
	return prefixLines("*", e.Title, e.Relayed.Note()) + prefixLines(">", e.Method+" "+e.URL, FormatHeaders(e.Headers), body)
}

func responseText(e *Exchange) string {
	return prefixLines("*", e.Redirects...) + prefixLines("<", e.StatusLine(), FormatHeaders(e.ReplyHeaders))
}

func frameText(frame Frame) string {
	if frame.Sent {
		return prefixLines(">", frame.Data)
	}

	return prefixLines("<", frame.Data)
}

func endText(e *Exchange) string {
	text := prefixLines("<", e.Page, FormatHeaders(e.Trailers)) + prefixLines("*", e.Note)
	if e.Fault != nil {
		text += prefixLines("*", e.Fault.Message)
	}

	var steps []string
	for _, step := range e.Timing.Steps() {
		steps = append(steps, strings.ToLower(step.Name)+" "+FormatDuration(step.Duration))
	}

	summary := fmt.Sprintf("%s took %s: %s", e.Title, FormatDuration(e.Timing.Total), strings.Join(steps, ", "))
	return text + prefixLines("*", summary)
}

// WriteText passes a whole exchange to write, as the same text that is printed while it happens.
func (r Record) WriteText(write func(text string)) error {
	body, err := r.Bodies.Request()
	if err != nil {
		return err
	}

	write(requestText(&r.Exchange, body) + responseText(&r.Exchange))
	err = r.EachFrame(func(frame Frame) { write(frameText(frame)) })
	write(endText(&r.Exchange))

	return err
}

// Step is one part of an exchange's time.
type Step struct {
	Name     string
	Duration time.Duration
}

// Steps splits the time into consecutive steps. The wait for the first byte includes sending the request.
func (t Timing) Steps() []Step {
	return []Step{
		{"DNS", t.DNS},
		{"Connect", t.Connect},
		{"TLS", t.TLS},
		{"First byte", t.waiting()},
		{"Receive", t.receiving()},
	}
}

// connecting is the time until the connection was ready.
func (t Timing) connecting() time.Duration {
	return t.DNS + t.Connect + t.TLS
}

// waiting is the time from then until the first byte, or until the end if none came.
func (t Timing) waiting() time.Duration {
	end := t.FirstByte
	if end == 0 {
		end = t.Total
	}

	return max(end-t.connecting(), 0)
}

// receiving is the rest of the time.
func (t Timing) receiving() time.Duration {
	return max(t.Total-t.connecting()-t.waiting(), 0)
}

// FormatDuration formats a duration precisely enough for loopback.
func FormatDuration(d time.Duration) string {
	if d > 0 && d < 10*time.Millisecond {
		return fmt.Sprintf("%.2f ms", inMilliseconds(d))
	}

	return human.Duration(d)
}

func inMilliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// TrimEnvelope returns a frame without the start of its JSON-RPC envelope, which is the same in every frame of a stream.
func TrimEnvelope(frame string) string {
	const (
		maxEnvelopeBytes = 120
		resultKey        = `"result":`
	)

	start := frame[:min(len(frame), maxEnvelopeBytes)]
	envelope, _, hasResult := strings.Cut(start, resultKey)
	if !hasResult || !strings.Contains(envelope, `"jsonrpc"`) {
		return frame
	}

	return "… " + frame[len(envelope)+len(resultKey):]
}
