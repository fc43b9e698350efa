package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// ImportResult says what an import did with each run of a file.
type ImportResult struct {
	Added []run.ID
	// Existing lists the runs that were in the history already.
	Existing []run.ID
	// Expired counts the added runs that the retention rule would delete at once.
	Expired int
	// Displaced counts the other runs that it would delete, and would have kept but for the import.
	Displaced int
}

func (i ImportResult) String() string {
	added := human.Count(len(i.Added), "run")
	if len(i.Existing) > 0 {
		return fmt.Sprintf("Imported %s; %s here already", added, human.Number(len(i.Existing)))
	}
	return "Imported " + added
}

// Warning says what the retention rule is about to delete because of the import. It is nil if that is nothing.
func (i ImportResult) Warning() *fault.Fault {
	var doomed []string
	if i.Expired > 0 {
		doomed = append(doomed, human.Number(i.Expired)+" of the imported runs")
	}
	if i.Displaced > 0 {
		doomed = append(doomed, human.Count(i.Displaced, "older run")+" that you had already")
	}
	if len(doomed) == 0 {
		return nil
	}

	const hint = "The window applies the rule when it starts, and every few seconds after that. " +
		"To keep runs, pin them, or change the rule under History, Storage."

	return fault.New(fault.Usage, "Your retention rule will delete %s", strings.Join(doomed, ", and ")).WithHint(hint)
}

// ImportFile is Import for the file at a path.
func (h *History) ImportFile(ctx context.Context, path string) (ImportResult, error) {
	file, err := os.Open(path)
	if err != nil {
		return ImportResult{}, fault.New(fault.Usage, "The file cannot be read: %v", err)
	}
	defer file.Close()

	return h.Import(ctx, file)
}

// Import adds all the runs of an exported file, or none if anything is wrong with it. It makes no network requests.
func (h *History) Import(ctx context.Context, file io.Reader) (ImportResult, error) {
	im := &importer{runs: h.runs, file: newFileReader(file), names: map[run.ID]string{}}

	var header fileHeader
	err := im.file.readHeader(&header)
	switch {
	case header.Format != fileFormat:
		const hint = `One begins with a line like {"format":"a2adesk-runs",…}, as "history export" writes it.`
		return ImportResult{}, fault.New(fault.Usage, "This is not a file of exported runs").WithCause(err).WithHint(hint)
	case err != nil:
		return ImportResult{}, im.rollBack(err)
	case header.Version != fileVersion:
		const message = "The file has version %d of the format, and this program reads %d"
		unsupported := fault.New(fault.Usage, message, header.Version, fileVersion)
		return ImportResult{}, unsupported.WithHint("Upgrade to import it.")
	}

	expiredBefore := h.expiredNow()
	if err := im.importAll(ctx, header.Runs); err != nil {
		return ImportResult{}, im.rollBack(err)
	}

	if err := h.adoptNames(im.names); err != nil {
		return ImportResult{}, im.rollBack(fault.New(fault.Storage, "A name could not be saved: %v", err))
	}

	im.result.countExpired(expiredBefore, h.expiredNow())
	return im.result, nil
}

// countExpired takes the runs that the retention rule would delete, before the import and after it.
func (i *ImportResult) countExpired(before, after []run.ID) {
	added := setOf(i.Added)
	expiredAnyway := setOf(before)

	for _, id := range after {
		switch {
		case added[id]:
			i.Expired++
		case !expiredAnyway[id]:
			i.Displaced++
		}
	}
}

// importer holds the state of one import.
type importer struct {
	runs *run.Manager
	file *fileReader
	// existing holds the runs that were in the history before the import.
	existing    map[runKey][]existingRun
	indexedTaps []string
	// pendingWrites holds a function that waits for each run that may not be on disk yet, oldest first.
	pendingWrites []func() error
	// names holds the names of conversations that came with the added runs.
	names map[run.ID]string
	// hadHugeEntry is set if the last batch had one.
	hadHugeEntry bool
	result       ImportResult
}

const (
	maxPendingWrites = 500
	// hugeEntryBytes is the size from which a garbage collection costs little beside importing the entry.
	hugeEntryBytes = 4 << 20
)

// runKey identifies a run across stores, in which its id differs.
type runKey struct {
	started int64
	entries int
	agent   string
}

type existingRun struct {
	id    run.ID
	title string
}

// findExisting returns the id of a run that is in the history already, or zero.
func (im *importer) findExisting(header *runHeader) run.ID {
	key := runKey{started: header.Started.UnixNano(), entries: header.Entries, agent: header.Setup.Agent}
	title := run.ShortTitle(header.Title)

	for _, existing := range im.existing[key] {
		// An export may mask a title that was stored as it was.
		if existing.title == title || secret.IsMasked(existing.title+title) {
			return existing.id
		}
	}

	return 0
}

func (im *importer) importAll(ctx context.Context, count int) error {
	im.indexExistingRuns()

	importErr := im.importRuns(ctx, count)
	if err := im.awaitWrites(0); err != nil {
		return err
	}
	if importErr != nil {
		return importErr
	}

	if _, err := im.file.readLine(); !errors.Is(err, errEndOfFile) {
		return errors.New("the file goes on after its last run")
	}
	return nil
}

func (im *importer) indexExistingRuns() {
	im.existing = map[runKey][]existingRun{}
	im.runs.Each(func(s *run.Summary) bool { return !s.IsTapped() }, im.noteExisting)
}

// indexTappedRuns adds those of one tap, when the file first has one of them.
func (im *importer) indexTappedRuns(tap string) error {
	if tap == "" || slices.Contains(im.indexedTaps, tap) {
		return nil
	}

	im.indexedTaps = append(im.indexedTaps, tap)
	return im.runs.EachStoredTapped(math.MaxInt64, tap, func(s *run.Summary) bool {
		im.noteExisting(s)
		return true
	})
}

func (im *importer) noteExisting(s *run.Summary) {
	key := runKey{started: s.Started.UnixNano(), entries: s.Entries, agent: s.Agent}
	im.existing[key] = append(im.existing[key], existingRun{id: s.ID, title: s.Title})
}

func (im *importer) importRuns(ctx context.Context, count int) error {
	for range count {
		if err := im.importRun(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) importRun(ctx context.Context) error {
	var header runHeader
	if err := im.file.readHeader(&header); err != nil {
		return err
	}
	if err := im.indexTappedRuns(header.Setup.Tap); err != nil {
		return err
	}
	if header.Entries <= 0 {
		return errors.New("it is not the header of a run")
	}
	if header.Started.IsZero() {
		return errors.New("it does not say when the run started")
	}

	batches := &batchReader{file: im.file, remaining: header.Entries}
	if id := im.findExisting(&header); id != 0 {
		im.result.Existing = append(im.result.Existing, id)
		return batches.discard(ctx)
	}

	nextBatch := func() ([]timeline.Entry, error) { return im.nextBatch(ctx, batches) }
	id, awaitWrite, err := im.runs.Import(header.Setup, header.Title, header.Started, nextBatch)
	if err != nil {
		return err
	}

	if name := run.ShortTitle(secret.Mask(nil).Text(strings.TrimSpace(header.Name))); name != "" {
		im.names[id] = name
	}

	im.result.Added = append(im.result.Added, id)
	im.pendingWrites = append(im.pendingWrites, awaitWrite)
	return im.awaitWrites(maxPendingWrites)
}

// nextBatch reads a run's next entries. Reading a huge entry leaves several copies of it behind, and so does
// storing it. So the two take turns, and each gets the other's memory.
func (im *importer) nextBatch(ctx context.Context, batches *batchReader) ([]timeline.Entry, error) {
	if im.hadHugeEntry {
		_ = im.runs.AwaitSaved() // The run reports its own failure.
		runtime.GC()
	}

	entries, err := batches.next(ctx)

	im.hadHugeEntry = slices.ContainsFunc(entries, func(e timeline.Entry) bool { return len(e.Raw) >= hugeEntryBytes })
	if im.hadHugeEntry {
		runtime.GC()
	}

	return entries, err
}

// awaitWrites waits until at most maxLeft writes are pending, and returns the first error.
func (im *importer) awaitWrites(maxLeft int) error {
	var firstErr error
	for len(im.pendingWrites) > maxLeft {
		await := im.pendingWrites[0]
		im.pendingWrites = im.pendingWrites[1:]
		if err := await(); err != nil && firstErr == nil {
			firstErr = err
		}
	}
	return firstErr
}

// rollBack deletes the runs that have been added, and returns the fault to report.
func (im *importer) rollBack(cause error) error {
	failure := im.describeFailure(cause)
	if err := im.runs.Delete(im.result.Added...); err != nil {
		return failure.WithHint("What had been imported could not be deleted again: " + err.Error())
	}
	return failure.WithHint("Nothing was imported.")
}

func (im *importer) describeFailure(err error) *fault.Fault {
	if cause := fault.From(err); cause.Code == fault.Storage { // The file is not to blame.
		return fault.New(fault.Storage, "The import failed. %s", cause.Message)
	}

	line := human.Number(im.file.lineNumber)
	return fault.New(fault.Usage, "Line %s cannot be imported: %v", line, err).WithCause(err)
}
