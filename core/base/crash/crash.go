// Package crash keeps what the Go runtime prints when the program dies, and tells the next start.
package crash

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"a2adesk/core/base/fault"
)

// pending is empty unless the program has crashed since it last started.
const pending = "crash.log"

// Watch has any crash from now on logged in a folder. It says where the last one's log is, once, or returns nil.
func Watch(folder string) (last *fault.Fault) {
	if folder == "" || os.MkdirAll(folder, 0o700) != nil {
		return nil
	}

	path := filepath.Join(folder, pending)
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		kept := filepath.Join(folder, info.ModTime().Format("crash-20060102-150405.log"))
		if os.Rename(path, kept) != nil {
			kept = path
		}
		last = fault.New(fault.Internal, "A2A Desk crashed at %s", info.ModTime().Format(time.DateTime)).
			WithHint("Its log is " + kept + ", and has been sent to no one. Unfinished tasks are picked up again.")
	}

	if log, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		defer log.Close()
		_ = debug.SetCrashOutput(log, debug.CrashOptions{}) // Without it, a crash still goes to stderr.
	}

	return last
}
