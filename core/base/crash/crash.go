// Package crash saves what the Go runtime prints when the program dies, and reports it at the next start.
package crash

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"a2adesk/core/base/fault"
)

// pendingLog names the file that is empty unless the program has crashed since it last started.
const pendingLog = "crash.log"

// Watch sends the output of any later crash to a log in folder. If the previous process crashed, Watch returns a
// fault that says where its log is. Each crash is reported once.
func Watch(folder string) *fault.Fault {
	if folder == "" {
		return nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil
	}

	path := filepath.Join(folder, pendingLog)
	lastCrash := archiveLog(path)

	log, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return lastCrash
	}
	defer log.Close()

	_ = debug.SetCrashOutput(log, debug.CrashOptions{}) // If this fails, a crash still goes to stderr.
	return lastCrash
}

// archiveLog gives the pending log a dated name and describes its crash. It returns nil if the log is empty.
func archiveLog(path string) *fault.Fault {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return nil
	}

	crashedAt := info.ModTime()
	archived := filepath.Join(filepath.Dir(path), crashedAt.Format("crash-20060102-150405.log"))
	if err := os.Rename(path, archived); err != nil {
		archived = path
	}

	hint := "Its log is " + archived + ", and has been sent to no one. Unfinished tasks are picked up again."
	return fault.New(fault.Internal, "A2A Desk crashed at %s", crashedAt.Format(time.DateTime)).WithHint(hint)
}
