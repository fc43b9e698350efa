package run

import (
	"context"
	"crypto/rand"
	"sync"
	"time"
	"weak"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/spec/protocol"
)

const maxTitleLength = 120

var errAppClosed = fault.New(fault.Interrupted, "A2A Desk was closed before the task finished")

// Manager starts runs and finds old ones. Runs continue whether or not anything is showing them.
type Manager struct {
	Webhooks *webhook.Receiver
	// ResolveAddress maps an agent's recorded address to its current one. It is optional, and must be set before
	// any run starts.
	ResolveAddress func(agentID, address string) string
	// SecretFields names the fields that a saved agent's schemas mark as secrets. It is optional too.
	SecretFields func(agentID string) []string
	// BeforeDelete is told of runs while they are still listed. If it fails, they stay. It is optional too.
	BeforeDelete func(ids []ID) error
	// IsAttended is set if someone watches the runs and can stop them, so that an open stream is worth listening to.
	IsAttended bool
	// MaxListedTapped is how many of the newest tapped runs are listed. It may be changed before any tap starts.
	MaxListedTapped int

	client *client.Client
	// line is set if the manager is a quiet one.
	line *client.Line
	// journal is nil if runs are not stored.
	journal Journal

	ctx     context.Context
	cancel  context.CancelCauseFunc
	workers sync.WaitGroup

	// importClaim is held from this process's first import until it closes the store.
	importClaim  string
	claimImports sync.Once
	// reloadMu is held while summaries are read again, so that they do not bring back a run that is being deleted.
	reloadMu sync.Mutex

	mu sync.Mutex
	// summaries is sorted by id. It has only the newest of the tapped runs.
	summaries []Summary
	// newestFirst holds the indexes of the summaries. It is nil from when one is added or removed until it is needed.
	newestFirst []int
	// conversations is nil from when a run is removed until it is needed.
	conversations *conversationIndex
	// loaded is weak, so that a run leaves memory once it is neither live nor shown, and never exists twice.
	loaded map[ID]weak.Pointer[Run]
	// sweepLoadedAt is the size at which loaded is next rid of the runs that have left.
	sweepLoadedAt int
	tapped        tappedRuns
	// unsaved keeps in memory the runs that could not be stored.
	unsaved map[ID]*Run
	// elsewhere has the claim of each run that another process is recording.
	elsewhere map[ID]string
}

// NewManager returns a manager with the journal's history. If the journal is nil, runs are not stored.
func NewManager(c *client.Client, journal Journal) (*Manager, error) {
	m := &Manager{
		MaxListedTapped: DefaultMaxListedTapped,
		Webhooks:        webhook.NewReceiver(&c.Traffic),
		client:          c,
		journal:         journal,
		loaded:          map[ID]weak.Pointer[Run]{},
		tapped:          tappedRuns{held: map[ID]*Run{}, pages: map[ID][]Summary{}},
		unsaved:         map[ID]*Run{},
		elsewhere:       map[ID]string{},
	}
	m.ctx, m.cancel = context.WithCancelCause(context.Background())

	if journal == nil {
		return m, nil
	}

	m.importClaim = "import-" + rand.Text()

	var err error
	m.summaries, err = journal.Runs()
	for i := range m.summaries {
		if m.summaries[i].IsTapped() { // It has been through a repair.
			m.tapped.listed++
		}
		if summary := &m.summaries[i]; summary.LiveState != "" || summary.Importing {
			*summary = m.asShown(*summary)
			m.noteElsewhereLocked(summary)
		}
	}

	m.dropUnfinishedImports()
	m.completeSummaries()
	m.maskTitles()
	m.rebuildStaleSummaries()

	return m, err
}

// completeSummaries stores again the summaries that lack their agent's address, as those of earlier versions do.
func (m *Manager) completeSummaries() {
	for i := range m.summaries {
		summary := &m.summaries[i]
		if summary.Address != "" || summary.IsElsewhere {
			continue
		}

		setup, err := m.journal.Setup(summary.ID)
		if err != nil || setup.Target.AgentAddress() == "" {
			continue // Whoever opens the run gets the error.
		}

		summary.Address = setup.Target.AgentAddress()
		m.journal.Append(Batch{Summary: *summary, KeepsCaches: true, Done: func(error) {}}) // The next start tries again.

		// Only a run that has waited for an answer can have more than one turn, and only its entries say how many.
		summary.Stale = summary.Stale || (summary.Turns == 0 && summary.Waited > 0)
	}
}

func (m *Manager) rebuildStaleSummaries() {
	isStale := func(s *Summary) bool { return s.Stale }
	for _, id := range m.IDs(isStale) {
		_, _ = m.Open(id) // Whoever opens it next gets the error.
	}
}

// Close stops following every run, and waits until each has recorded that.
func (m *Manager) Close() {
	m.cancel(errAppClosed)
	m.workers.Wait()

	if m.isQuiet() {
		m.line.Close()
	} else {
		m.Webhooks.Close()
	}
}

// Client returns the client that the runs use.
func (m *Manager) Client() *client.Client { return m.client }

func (m *Manager) secrets() *secret.Keeper { return &m.client.Traffic.Secrets }

// Start sends a message as a new run, in the background. The listener may be nil.
func (m *Manager) Start(setup Setup, out Outgoing, listener Listener) *Run {
	setup = setup.withSettingsOf(out).withTrace()
	if m.isQuiet() {
		r := m.newQuietRun(setup, out)
		r.send(out, noQuestion)

		return r
	}

	m.client.ProtectSecrets(setup.AgentKey(), setup.Target)

	mask := m.secrets().MaskFor(setup.AgentKey()).With(out.Secrets...)
	r := m.createRun(setup, titleOf(out, mask), listener)
	r.original = out
	r.send(out, noQuestion)

	return r
}

// Attach follows a task that was started elsewhere, as a new run. It subscribes if the delivery is a
// stream, and otherwise polls.
func (m *Manager) Attach(setup Setup, taskID string, listener Listener) *Run {
	setup = setup.withTrace()
	setup.TaskID = taskID
	m.client.ProtectSecrets(setup.AgentKey(), setup.Target)

	r := m.createRun(setup, "Task "+human.ShortID(m.secrets().MaskFor(setup.AgentKey()).Text(taskID)), listener)

	if setup.Delivery == Stream {
		r.follow(r.taskCall(protocol.Subscribe), noQuestion)
	} else {
		r.Resume()
	}

	return r
}

// ShortTitle returns a title as a run keeps it.
func ShortTitle(title string) string { return human.Line(title, maxTitleLength) }

// createRun registers a run with a new id and no entries.
func (m *Manager) createRun(setup Setup, title string, listener Listener) *Run {
	if !setup.IsImported() {
		setup.Masking = currentMasking
	}

	r := m.newRun(0, setup, ShortTitle(title), m.client.Clock.Now())
	r.listener = listener
	if m.journal != nil {
		r.ID = m.journal.NextRunID()
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	m.noteLoadedLocked(r)
	return r
}

func (m *Manager) newRun(id ID, setup Setup, title string, started time.Time) *Run {
	written := setup.Written
	setup.Written = nil

	r := &Run{
		ID:        id,
		Setup:     setup,
		Started:   started,
		manager:   m,
		title:     title,
		address:   setup.Target.AgentAddress(),
		validator: newResultValidator(setup.Outputs),
		wakeups:   make(chan struct{}, 1),
		timeline:  setup.newTimeline(),
		target:    setup.Target,
		written:   written,
	}
	r.inbox.run = r
	if !m.isQuiet() {
		r.decoder = setup.Target.Decoder()
		r.masker = r.newMasker()
	}

	return r
}
