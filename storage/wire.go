package storage

import (
	"context"
	"encoding/gob"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
)

// On a connection, the owner first writes a greeting. Then the guest writes a request and reads its reply, one at
// a time, as gob. Each operation that is under way has a connection to itself, so none waits behind a large one.
const (
	// greetingFormat has the protocol's version and the owner's process id. It must never change.
	greetingFormat = "a2adesk-store %d %d\n"
	// protocolVersion must be raised with any change to the types below, to an operation, or to the claims' names.
	protocolVersion = 3

	// heartbeatInterval is how often the owner says that it is still working on a request.
	heartbeatInterval = time.Second
)

// silenceLimit is how long an owner may say nothing before its guests give up. Only tests change it.
var silenceLimit = 10 * time.Second

// operation is one use of the file. Applying it twice must do no harm.
type operation interface {
	apply(ctx context.Context, o *owner, from caller) (reply, error)
}

var registerOperations = sync.OnceFunc(func() {
	operations := []operation{
		readPosition{},
		readChanges{},
		resign{},
		compactFile{},
		readValue{},
		readKeys{},
		writeValues{},
		takeRunIDs{},
		writeRuns{},
		deleteRuns{},
		readSummaries{},
		readSetup{},
		readBlock{},
		readBlocks{},
		readCache{},
		readPacks{},
		countTapped{},
		findTask{},
	}

	for _, op := range operations {
		gob.Register(op)
	}
})

type request struct {
	Operation operation
	From      caller
}

type caller struct {
	Author uint64
	// IsRepeat is set if an earlier owner may have applied the operation.
	IsRepeat bool

	isGuest bool
}

// reply has the results of every operation. Each sets only its own.
type reply struct {
	// IsHeartbeat is set if the real reply is still to come.
	IsHeartbeat bool
	Failure     *failure
	Size        size

	Found bool
	Data  []byte
	// IsPlain is set if Data comes from a pack, and so is not compressed.
	IsPlain  bool
	Values   [][]byte
	Keys     []string
	First    int
	Count    int
	Blocks   []scannedBlock
	ID       run.ID
	Refused  []run.ID
	Changes  run.Changes
	Position position

	// summaries takes the place of Values for the owner itself.
	summaries []run.Summary
}

// failure is an error on its way to a guest.
type failure struct {
	Message string
	Hint    string
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}

	return &failure{Message: err.Error(), Hint: fault.From(err).Hint}
}

func (f *failure) err() error {
	if f == nil {
		return nil
	}

	return fault.New(fault.Storage, "%s", f.Message).WithHint(f.Hint)
}
