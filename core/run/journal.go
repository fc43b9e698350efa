package run

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/run/timeline"
)

// ID numbers a run on this machine. A task's own id comes late, or never.
type ID uint64

func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }

// ParseID reads an id as it is typed or pasted, such as "12" or "#12,". Bad text gives 0, and there is no run 0.
func ParseID(text string) ID {
	number, _ := strconv.ParseUint(strings.Trim(text, "#, "), 10, 64)
	return ID(number)
}

// Summary is a run's line in the history.
type Summary struct {
	ID      ID     `json:"id"`
	AgentID string `json:"agentId,omitempty"`
	Agent   string `json:"agent"`
	// Address tells apart agents that have the same name.
	Address string    `json:"address,omitempty"`
	SkillID string    `json:"skillId,omitempty"`
	Skill   string    `json:"skill,omitempty"`
	Title   string    `json:"title"`
	Started time.Time `json:"started"`
	// Environment is the setup's.
	Environment string `json:"environment,omitempty"`
	// State is stored as it would be if nothing more arrived, so that it needs no repair if the process is killed.
	State timeline.State `json:"state"`
	// LiveState is stored while a turn is under way. It is the state for as long as the run's claim is held.
	LiveState timeline.State `json:"live,omitempty"`
	// IsElsewhere is set while another process is recording the run.
	IsElsewhere bool `json:"-"`
	// Pending is set if the task should be resumed when nothing is following it.
	Pending   bool          `json:"pending,omitempty"`
	Entries   int           `json:"entries"`
	Events    int           `json:"events"`
	Elapsed   time.Duration `json:"elapsed"`
	TaskID    string        `json:"taskId,omitempty"`
	ContextID string        `json:"contextId,omitempty"`
	Team      TeamLink      `json:"team,omitzero"`
	// Tap is the setup's.
	Tap string `json:"tap,omitempty"`
	// Sender names the team that made the run's calls, if one did.
	Sender string `json:"sender,omitempty"`
	// Interface is the binding with its version, such as "REST · 0.3".
	Interface string `json:"interface,omitempty"`
	// Spans are what traces are made from. Nobody changes them once they are in a summary.
	Spans []timeline.Span `json:"spans,omitempty"`
	// Conversation is the setup's.
	Conversation string `json:"conversation,omitempty"`
	// BeganAfresh is set if the run is known not to continue an earlier one, though it may have been given its context.
	BeganAfresh bool `json:"afresh,omitempty"`
	// Turns and Tokens are zero for a run that was stored without them.
	Turns  int `json:"turns,omitempty"`
	Tokens int `json:"tokens,omitempty"`
	// Waited is the part of Elapsed in which it was for the user to act: to answer, sign in or try again.
	Waited time.Duration `json:"waited,omitempty"`
	// HasJoinedText is set if a text came in chunks or tokens.
	HasJoinedText bool      `json:"joined,omitempty"`
	Imported      time.Time `json:"imported,omitzero"`
	// Importing is set until the last entry of an imported run is stored.
	Importing bool `json:"importing,omitempty"`
	// Importer names the claim that the importing process holds.
	Importer string `json:"importer,omitempty"`
	// Recorder names the claim that stands for a tapped run while it is live.
	Recorder string `json:"recorder,omitempty"`
	// Injected and IsMocked are the timeline's.
	Injected string `json:"injected,omitempty"`
	IsMocked bool   `json:"mocked,omitempty"`
	// Masked is set if the stored copy of what the agent sent has secrets masked.
	Masked bool `json:"masked,omitempty"`
	// Fold is the version of the fold that made the summary and the run's caches.
	Fold int `json:"fold,omitempty"`
	// Stale is set when the store is repaired, until the summary is rebuilt from the entries that are left.
	Stale bool `json:"stale,omitempty"`
}

// IsTeamStep reports whether the run is part of a team's run.
func (s *Summary) IsTeamStep() bool { return s.Team != TeamLink{} }

// IsTapped reports whether one of this store's taps recorded the run.
func (s *Summary) IsTapped() bool { return s.Tap != "" && s.Imported.IsZero() }

// IsConversational reports whether the run is a turn of the user's own, rather than a team's step or a tapped call.
func (s *Summary) IsConversational() bool { return !s.IsTeamStep() && s.Tap == "" }

// claim returns the name that the run's process holds while it adds to the run.
func (s *Summary) claim() string { return cmp.Or(s.Importer, s.Recorder, claimOf(s.ID)) }

// isOutdated reports whether the summary and the run's caches must be rebuilt from its entries.
func (s *Summary) isOutdated() bool { return s.Stale || s.Fold != timeline.FoldVersion }

// Latency returns how long the agent took, not counting its waits for the user.
func (s *Summary) Latency() time.Duration { return s.Elapsed - s.Waited }

// CompareStart orders runs by when they ran, oldest first. Ids do not, because an imported run gets a new one.
func (s *Summary) CompareStart(other *Summary) int {
	// Round drops the monotonic reading, so that the order is the same after a restart.
	return cmp.Or(s.Started.Round(0).Compare(other.Started), cmp.Compare(s.ID, other.ID))
}

// Cache names data that is derived from a run's entries, and is stored only to avoid deriving it again.
type Cache string

const (
	checkpointCache Cache = "checkpoint"
	joinedCache     Cache = "joined"
)

// Batch is the next entries of a run, with its summary after them. One with only Done marks a place in the queue.
type Batch struct {
	Summary Summary
	// Setup is set in a run's first batch, and in a later one that replaces it.
	Setup   *Setup
	Entries []timeline.Entry
	// Caches replace all of the run's earlier caches. Each comes in pieces, to avoid a copy.
	Caches map[Cache][]string
	// KeepsCaches leaves them as they are instead, for a batch that changes only the summary.
	KeepsCaches bool
	// Done is called, on another goroutine, once the batch is on disk or has failed.
	Done func(error)
}

// Changes names what other processes have written to a store, or deleted from it.
type Changes struct {
	Runs []ID
	// Keys has the keys of each bucket that has changed.
	Keys map[string][]string
	// IsIncomplete is set if anything may have changed. Keys then has every bucket, with no keys.
	IsIncomplete bool
}

// Journal stores runs, for any number of processes at once.
type Journal interface {
	Claims
	NextRunID() ID
	// NextRunIDs returns the first of some consecutive ids.
	NextRunIDs(count int) (ID, error)
	// WriteTapped stores at most one batch for each of some tapped runs, all or none, and waits for the disk.
	// It refuses a batch that does not follow what is stored. The batches' Done is not called.
	WriteTapped([]Batch) (refused []ID, err error)
	// Append queues a batch. It blocks while the queue is full, so a slow disk slows reading from the agent.
	Append(Batch)
	// Flush waits until the batches that are queued are done.
	Flush()
	// EachTapped visits the tapped runs whose ids are below one, from the highest, until visit returns false.
	// It skips those whose stored JSON does not contain a text.
	EachTapped(before ID, containing string, visit func(*Summary) bool) error
	CountTapped() (int, error)
	// FindTapped returns the newest tapped run of a task of the agent with an address.
	FindTapped(address, taskID string) (_ Summary, found bool, _ error)
	// Runs returns the summaries of all but the tapped runs, in the order of their ids.
	Runs() ([]Summary, error)
	// Summaries returns those of the given runs that are stored.
	Summaries(...ID) ([]Summary, error)
	Setup(ID) (Setup, error)
	// Entries returns a block of entries that starts at an index. It is empty only if there are no more.
	Entries(id ID, from int) ([]timeline.Entry, error)
	// ScanBlocks visits the entries of some runs in order, a block at a time. It skips blocks whose bytes fail a filter.
	ScanBlocks(
		ctx context.Context,
		ids []ID,
		filter func([]byte) bool,
		visit func(id ID, first int, entries []timeline.Entry) error,
	) error
	// Cache returns nil if the run has no such cache.
	Cache(ID, Cache) []byte
	DeleteRuns(...ID) error
}
