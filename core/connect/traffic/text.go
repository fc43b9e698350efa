package traffic

import (
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/human"
)

// marked starts each line with a mark, and shows the characters that could steer a terminal.
func marked(mark string, texts ...string) string {
	var out strings.Builder
	for _, text := range texts {
		for line := range strings.Lines(human.Visible(text)) {
			out.WriteString(mark + " " + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return out.String()
}

func requestText(e *Exchange, body string) string {
	return marked("*", e.Title) + marked(">", e.Method+" "+e.URL, Lines(e.Headers), body)
}

func replyText(e *Exchange) string {
	return marked("*", e.Redirects...) + marked("<", e.StatusLine(), Lines(e.ReplyHeaders))
}

func frameText(f Frame) string {
	if f.Sent {
		return marked(">", f.Data)
	}
	return marked("<", f.Data)
}

func endText(e *Exchange) string {
	text := marked("<", e.Page, Lines(e.Trailers)) + marked("*", e.Note)
	if e.Fault != nil {
		text += marked("*", e.Fault.Message)
	}

	var steps []string
	for _, step := range e.Timing.Steps() {
		steps = append(steps, strings.ToLower(step.Name)+" "+Milliseconds(step.Took))
	}
	return text + marked("*", fmt.Sprintf("%s took %s: %s", e.Title, Milliseconds(e.Timing.Total), strings.Join(steps, ", ")))
}

// Write hands over a whole exchange as text, in the way that it is printed while it happens.
func (r Record) Write(write func(text string)) error {
	body, err := r.Bodies.Request()
	if err != nil {
		return err
	}

	write(requestText(&r.Exchange, body) + replyText(&r.Exchange))
	err = r.EachFrame(func(f Frame) { write(frameText(f)) })
	write(endText(&r.Exchange))
	return err
}

// Step is one part of an exchange's time.
type Step struct {
	Name string
	Took time.Duration
}

// Steps lays the times end to end. The wait for the first byte includes sending the request.
func (t Timing) Steps() []Step {
	ready := t.DNS + t.Connect + t.TLS
	answered := max(t.FirstByte, ready)
	if t.FirstByte == 0 {
		answered = max(t.Total, ready)
	}
	return []Step{{"DNS", t.DNS}, {"Connect", t.Connect}, {"TLS", t.TLS}, {"First byte", answered - ready}, {"Receive", max(t.Total-answered, 0)}}
}

// Milliseconds words a time finely enough for loopback.
func Milliseconds(d time.Duration) string {
	if d > 0 && d < 10*time.Millisecond {
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	}
	return human.Duration(d)
}

// Gist returns a frame without the JSON-RPC envelope, which is the same in every frame of a stream.
func Gist(frame string) string {
	const envelope = 120
	if at := strings.Index(frame[:min(len(frame), envelope)], `"result":`); at >= 0 && strings.Contains(frame[:at], `"jsonrpc"`) {
		return "… " + frame[at+len(`"result":`):]
	}
	return frame
}
