package history

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Imported is what became of a file's runs.
type Imported struct {
	Added []run.ID
	// Known are those that the history had already.
	Known []run.ID
}

func (i Imported) String() string {
	if len(i.Known) > 0 {
		return fmt.Sprintf("Imported %s; %s here already", human.Count(len(i.Added), "run"), human.Number(len(i.Known)))
	}
	return "Imported " + human.Count(len(i.Added), "run")
}

// lines reads a file's lines that are not blank.
type lines struct {
	*bufio.Scanner
	number int
}

var errEnded = errors.New("the file ends too soon")

func next[T fileHead | runHead | entryLine](from *lines) (line T, err error) {
	for from.number++; from.Scan(); from.number++ {
		if text := bytes.TrimSpace(from.Bytes()); len(text) > 0 {
			if _, isEntry := any(&line).(*entryLine); isEntry { // There may be millions, and this is four times as fast.
				err = jsonv2.Unmarshal(text, &line)
			} else {
				err = json.Unmarshal(text, &line)
			}
			return line, err
		}
	}

	if errors.Is(from.Err(), bufio.ErrTooLong) {
		return line, &limit.Error{Size: limit.ExportedLine}
	}

	return line, cmp.Or(from.Err(), errEnded)
}

type entryLine struct {
	Micros    int64  `json:"micros"`
	Kind      string `json:"kind"`
	Operation string `json:"operation"`
	Raw       string `json:"raw"`
	Base64    []byte `json:"base64"`
}

func (l entryLine) entry() (timeline.Entry, error) {
	entry := timeline.Entry{At: time.Duration(l.Micros) * time.Microsecond, Kind: timeline.KindNamed(l.Kind), Raw: l.Raw + string(l.Base64)}
	entry.Operation = protocol.OperationNamed(l.Operation)
	if entry.Kind == 0 || entry.Operation.String() != l.Operation || entry.At.Microseconds() != l.Micros {
		return entry, errors.New("it is not an entry of a run")
	}
	if entry.Kind == timeline.Sent { // It may hold several attachments.
		return entry, nil
	}
	return entry, limit.Frame.Check(len(entry.Raw))
}

// Import adds the runs of an exported file: all of them or, if anything is wrong with it, none. It contacts no one.
func (h *History) Import(ctx context.Context, file io.Reader) (done Imported, err error) {
	from := &lines{Scanner: bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(encoding.Nop.NewDecoder())))}
	from.Buffer(make([]byte, 256<<10), limit.ExportedLine.Bytes)
	head, err := next[fileHead](from)
	switch {
	case head.Format != fileFormat:
		return done, fault.New(fault.Usage, "This is not a file of exported runs").Because(err).
			WithHint("One begins with a line like " + `{"format":"a2adesk-runs",…}, as "history export" writes it.`)
	case err != nil:
		return done, h.undo(done, from.number, err)
	case head.Version != fileVersion:
		return done, fault.New(fault.Usage, "The file has version %d of the format, and this program reads %d", head.Version, fileVersion).WithHint("Upgrade to import it.")
	}

	type identity struct {
		started      int64
		entries      int
		agent, title string
	}

	known := map[identity]run.ID{}
	h.runs.List(0, func(s *run.Summary) bool {
		known[identity{s.Started.UnixNano(), s.Entries, s.Agent, s.Title}] = s.ID
		return false
	})

	var writing unwritten
	for i := 0; i < head.Runs && err == nil; i++ {
		var of runHead
		of, err = next[runHead](from)
		if err != nil {
			break
		}

		if of.Entries <= 0 {
			err = errors.New("it is not the head of a run")
			break
		}

		id := known[identity{of.Started.UnixNano(), of.Entries, of.Setup.Agent, of.Title}]
		entries := batches(ctx, from, of.Entries)
		if id != 0 {
			done.Known = append(done.Known, id)
			err = drain(entries)
			continue
		}

		var stored func() error
		id, stored, err = h.runs.Import(of.Setup, of.Title, of.Started, entries)
		if err == nil {
			done.Added = append(done.Added, id)
			writing = append(writing, stored)
			err = writing.await(mostUnwritten)
		}
	}

	err = cmp.Or(writing.await(0), err)
	if err == nil {
		if _, more := next[fileHead](from); !errors.Is(more, errEnded) {
			err = errors.New("the file goes on after its last run")
		}
	}

	if err != nil {
		return Imported{}, h.undo(done, from.number, err)
	}

	return done, nil
}

// unwritten holds the way to wait for each run that may not be on disk yet, oldest first.
type unwritten []func() error

const mostUnwritten = 500

// await waits until only some are left, and returns the first failure.
func (u *unwritten) await(left int) (err error) {
	for ; len(*u) > left; *u = (*u)[1:] {
		err = cmp.Or(err, (*u)[0]())
	}
	return err
}

// undo takes back what has been added, and says why.
func (h *History) undo(done Imported, line int, err error) error {
	why := fault.New(fault.Usage, "Line %s cannot be imported: %v", human.Number(line), err).Because(err)
	if cause := fault.From(err); cause.Code == fault.Storage { // The file is not to blame.
		why = fault.New(fault.Storage, "The import failed. %s", cause.Message)
	}
	if err := h.runs.Delete(done.Added...); err != nil {
		return why.WithHint("What had been imported could not be deleted again: " + err.Error())
	}
	return why.WithHint("Nothing was imported.")
}

// batches returns a function that reads some entries a few at a time, and none once it has read them all.
func batches(ctx context.Context, from *lines, left int) func() ([]timeline.Entry, error) {
	return func() (entries []timeline.Entry, err error) {
		for size := 0; left > 0 && size < 256<<10 && err == nil; left-- {
			line, lineErr := next[entryLine](from)
			entry, entryErr := line.entry()
			entries = append(entries, entry)
			size = size + len(entry.Raw) + 64
			err = cmp.Or(lineErr, entryErr)
		}
		return entries, cmp.Or(err, ctx.Err())
	}
}

func drain(entries func() ([]timeline.Entry, error)) error {
	for {
		if batch, err := entries(); len(batch) == 0 || err != nil {
			return err
		}
	}
}

// ImportFile is Import for the file at a path.
func (h *History) ImportFile(ctx context.Context, path string) (Imported, error) {
	file, err := os.Open(path)
	if err != nil {
		return Imported{}, fault.New(fault.Usage, "The file cannot be read: %v", err)
	}
	defer file.Close()

	return h.Import(ctx, file)
}
