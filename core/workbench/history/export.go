package history

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/limit"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// The first line of a file of runs names its format. docs/history.md describes it.
const (
	fileFormat  = "a2adesk-runs"
	fileVersion = 1
)

type fileHead struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Runs    int    `json:"runs"`
}

// runHead is the line before a run's entries.
type runHead struct {
	Title   string    `json:"title"`
	Started time.Time `json:"started"`
	Entries int       `json:"entries"`
	Setup   run.Setup `json:"setup"`
}

func writeLine[T fileHead | runHead](out *bufio.Writer, head T) error {
	data, err := kv.Marshal(head)
	_, _ = out.WriteString(jsondoc.Printable(string(data)) + "\n") // The writer keeps its first error.
	return err
}

// Export writes runs as JSON Lines, oldest first. They are as they were recorded, and so hold no credential.
func (h *History) Export(ctx context.Context, to io.Writer, ids []run.ID) error {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	out := bufio.NewWriterSize(to, 256<<10)
	err := writeLine(out, fileHead{fileFormat, fileVersion, len(ids)})
	for i := 0; i < len(ids) && err == nil; i++ {
		err = h.export(ctx, out, ids[i])
	}
	return cmp.Or(err, out.Flush())
}

func (h *History) export(ctx context.Context, out *bufio.Writer, id run.ID) error {
	r, err := h.runs.Open(id)
	if err != nil {
		return err
	}

	head := runHead{r.Title(), r.Started, r.Snapshot().Entries, r.Portable()}
	if err := writeLine(out, head); err != nil {
		return err
	}

	var line []byte
	left := head.Entries // A live run may have grown since.
	return r.Each(func(entry timeline.Entry) error {
		left--
		if left < 0 {
			return nil
		}

		line = strconv.AppendInt(append(line[:0], `{"micros":`...), entry.At.Microseconds(), 10)
		line = append(line, `,"kind":"`+entry.Kind.String()+`","operation":"`+entry.Operation.String()+`",`...)
		if utf8.ValidString(entry.Raw) && len(entry.Raw) < limit.ExportedLine.Bytes/7 { // An escape takes up to six bytes.
			line = jsondoc.AppendString(append(line, `"raw":`...), entry.Raw)
		} else {
			line = append(base64.StdEncoding.AppendEncode(append(line, `"base64":"`...), []byte(entry.Raw)), '"')
		}

		_, err := out.WriteString(jsondoc.Printable(string(append(line, "}\n"...))))
		return cmp.Or(err, ctx.Err())
	})
}
