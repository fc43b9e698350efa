package history

import (
	"bufio"
	"context"
	"io"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// The first line of an exported file names its format, which docs/history.md describes.
const (
	fileFormat  = "a2adesk-runs"
	fileVersion = 1
)

const fileBufferSize = 256 << 10

// fileHeader is the first line of a file.
type fileHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Runs    int    `json:"runs"`
}

// runHeader is the line before a run's entries.
type runHeader struct {
	Title string `json:"title"`
	// Name is that of the run's conversation. Only its first run in the file has it.
	Name    string    `json:"conversationName,omitempty"`
	Started time.Time `json:"started"`
	Entries int       `json:"entries"`
	// Masked is set if the entries differ from what the agent sent, because secrets in them are masked.
	Masked bool      `json:"masked,omitempty"`
	Setup  run.Setup `json:"setup"`
}

// Export writes runs as JSON Lines, oldest first. It writes their masked copies, so the file holds no secrets.
func (h *History) Export(ctx context.Context, to io.Writer, ids []run.ID) error {
	out := bufio.NewWriterSize(to, fileBufferSize)
	writeErr := h.writeFile(ctx, out, h.oldestFirst(ids))
	flushErr := out.Flush()
	if writeErr != nil {
		return writeErr
	}
	return flushErr
}

func sortedUnique[T run.ID | string](values []T) []T {
	sorted := slices.Sorted(slices.Values(values))
	return slices.Compact(sorted)
}

func (h *History) writeFile(ctx context.Context, out *bufio.Writer, runs []*run.Summary) error {
	header := fileHeader{Format: fileFormat, Version: fileVersion, Runs: len(runs)}
	if err := writeHeader(out, header); err != nil {
		return err
	}

	isNamed := map[run.ID]bool{}
	for _, summary := range runs {
		name := ""
		if conversation := h.runs.ConversationOf(summary.ID); conversation != nil && !isNamed[conversation[0].ID] {
			isNamed[conversation[0].ID] = true
			name = h.names.of(conversation)
		}

		if err := h.writeRun(ctx, out, summary.ID, name); err != nil {
			return err
		}
	}

	return nil
}

func writeHeader[T fileHeader | runHeader](out *bufio.Writer, header T) error {
	data, err := kv.Marshal(header)
	_, _ = out.WriteString(jsondoc.EscapeControls(string(data)) + "\n") // The writer keeps its first error for Flush.
	return err
}

func (h *History) writeRun(ctx context.Context, out *bufio.Writer, id run.ID, name string) error {
	r, err := h.runs.Open(id)
	if err != nil {
		return err
	}

	snapshot := r.Snapshot()
	header := runHeader{
		Title:   r.Title(),
		Name:    r.Mask().Text(name),
		Started: r.Started,
		Entries: snapshot.Entries,
		Masked:  snapshot.Masked,
		Setup:   r.PortableSetup(),
	}
	if err := writeHeader(out, header); err != nil {
		return err
	}

	entries := entryWriter{out: out}
	written := 0
	return r.EachEntry(func(entry timeline.Entry) error {
		if written == header.Entries { // A live run may have grown since its header was written.
			return nil
		}
		written++

		if err := entries.write(entry); err != nil {
			return err
		}
		return ctx.Err()
	})
}
