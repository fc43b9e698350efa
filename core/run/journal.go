package run

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// ID numbers a run on this machine. A task's own id comes late, or never.
type ID uint64

func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }

// Delivery is how a run asks for its answer.
type Delivery string

// The deliveries.
const (
	Stream Delivery = "stream"
	// Instant waits for one reply, and polls if that is not the end.
	Instant Delivery = "instant"
	// Async takes the task's id and does not wait. Poll and Push take it, then ask after the task or
	// wait for the agent to call.
	Async Delivery = "async"
	Poll  Delivery = "poll"
	Push  Delivery = "push"
	// Console is frames of the user's own on a WebSocket.
	Console Delivery = "console"
)

// hasty reports whether the agent is asked to answer before the task is done.
func (d Delivery) hasty() bool { return d == Async || d == Poll || d == Push }

// Setup is what is fixed when a run starts.
type Setup struct {
	// AgentID is empty if the agent is not a saved one.
	AgentID  string        `json:"agentId,omitempty"`
	Agent    string        `json:"agent"`
	Target   client.Target `json:"target"`
	Delivery Delivery      `json:"delivery"`
	SkillID  string        `json:"skillId,omitempty"`
	Skill    string        `json:"skill,omitempty"`
	// Outputs are the schemas that results are checked against, as they stood at the time. The main one is first.
	Outputs []Output         `json:"outputs,omitempty"`
	Options protocol.Options `json:"options,omitzero"`
	// PollEvery replaces the back-off between polls, if it is not zero.
	PollEvery time.Duration `json:"pollEvery,omitempty"`
	// TaskID is set if the run follows a task that was started elsewhere.
	TaskID string `json:"taskId,omitempty"`
	// Asked is the fingerprint of the question that the first message answers, if that is known.
	Asked string `json:"asked,omitempty"`
	Team  Link   `json:"team,omitzero"`
	// Imported is when the run came here, if it was recorded elsewhere.
	Imported time.Time `json:"imported,omitzero"`
	// Topic, for a run that is not kept, has the traffic log keep its exchanges under that.
	Topic string `json:"-"`
}

// Link is a run's place in a team's run. It is zero for a run that stands alone.
type Link struct {
	Run     string `json:"run"`
	Step    string `json:"step"`
	Attempt int    `json:"attempt"`
	// FollowUp is set for a message that asks after the step.
	FollowUp bool `json:"followUp,omitempty"`
}

// AgentKey is what the agent's traffic and secrets are kept under.
func (s *Setup) AgentKey() string { return cmp.Or(s.AgentID, s.Agent) }

// IsImported reports whether the run is only a record, on which nothing may be sent.
func (s *Setup) IsImported() bool { return !s.Imported.IsZero() }

func (s *Setup) timeline() timeline.Timeline {
	return timeline.Timeline{Totals: timeline.Totals{TaskID: s.TaskID}, Asked: s.Asked, Hasty: s.Delivery.hasty()}
}

// Output is an output schema, with its media type if it has one.
type Output struct {
	MediaType string         `json:"mediaType,omitempty"`
	Schema    *jsondoc.Value `json:"schema"`
}

// Summary is a run's line in the history.
type Summary struct {
	ID      ID        `json:"id"`
	AgentID string    `json:"agentId,omitempty"`
	Agent   string    `json:"agent"`
	SkillID string    `json:"skillId,omitempty"`
	Skill   string    `json:"skill,omitempty"`
	Title   string    `json:"title"`
	Started time.Time `json:"started"`
	// State is stored as it would be if nothing more arrived, so that a kill needs no repair.
	State timeline.State `json:"state"`
	// Pending is set if the task is to be picked up again once nothing follows it.
	Pending   bool          `json:"pending,omitempty"`
	Entries   int           `json:"entries"`
	Events    int           `json:"events"`
	Elapsed   time.Duration `json:"elapsed"`
	TaskID    string        `json:"taskId,omitempty"`
	ContextID string        `json:"contextId,omitempty"`
	Team      Link          `json:"team,omitzero"`
	// Waited is the part of Elapsed in which the agent waited for the user.
	Waited time.Duration `json:"waited,omitempty"`
	// Joined is set if an artifact came in chunks.
	Joined   bool      `json:"joined,omitempty"`
	Imported time.Time `json:"imported,omitzero"`
	// Stale is set by a repair, until the summary has been made again from the entries that are left.
	Stale bool `json:"stale,omitempty"`
}

// Latency is how long the agent took.
func (s *Summary) Latency() time.Duration { return s.Elapsed - s.Waited }

// Cache names something that is made from a run's entries, and kept only to save making it again.
type Cache string

const (
	checkpointCache Cache = "checkpoint"
	joinedCache     Cache = "joined"
)

// Batch is the next entries of a run, with its summary after them.
type Batch struct {
	Summary Summary
	// Setup comes with a run's first batch only.
	Setup   *Setup
	Entries []timeline.Entry
	// Caches take the place of all that the run had. Each comes in pieces, to spare a copy.
	Caches map[Cache][]string
	// Done is called, on another goroutine, once the batch is on disk or has failed.
	Done func(error)
}

// Journal is where runs are kept.
type Journal interface {
	NextRunID() ID
	// Append queues a batch. It blocks while the queue is full, so a slow disk slows the reader.
	Append(Batch)
	// Runs returns every run's summary, oldest first.
	Runs() ([]Summary, error)
	Setup(ID) (Setup, error)
	// Entries returns some of the entries from an index on: at least one, unless there are no more.
	Entries(id ID, from int) ([]timeline.Entry, error)
	// Sift visits the entries of some runs in order, a block at a time, less the blocks whose bytes fail a test.
	Sift(ctx context.Context, ids []ID, passes func([]byte) bool, visit func(id ID, first int, entries []timeline.Entry) error) error
	// Cache returns nil for one that is not there.
	Cache(ID, Cache) []byte
	DeleteRuns(...ID) error
}
