//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"a2adesk/core/testkit/authtest"
)

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// No program that a test starts may reach the developer's own keychain.
func init() { _ = os.Setenv(busVariable, "unix:path=/dev/null/no-bus") }

// busConfig lets the bus start no service by itself, which would be the developer's.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// useKeychain gives the test's programs a Secret Service of their own, on a private bus.
func useKeychain(t *testing.T) {
	t.Helper()
	t.Setenv(busVariable, serve(t, firstLine, "dbus-daemon", "--nofork", "--print-address", "--config-file", authtest.WriteFile(t, busConfig))[0])
	folder := t.TempDir()
	daemon := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components", "secrets")
	daemon.Env = []string{busVariable + "=" + os.Getenv(busVariable), "HOME=" + folder, "XDG_DATA_HOME=" + folder, "XDG_RUNTIME_DIR=" + folder}
	daemon.Stdin = strings.NewReader("the keyring's password")
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	})

	waitFor(t, "the keychain", 20*time.Millisecond, func() bool { return keychainItems() == 0 })
}

// keychainItems counts them, or is negative if there is no keychain.
func keychainItems() int {
	reply, err := exec.Command("dbus-send", "--session", "--print-reply",
		"--dest=org.freedesktop.secrets", "/org/freedesktop/secrets/collection/login",
		"org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection", "string:Items").Output()
	if err != nil {
		return -1
	}
	return bytes.Count(reply, []byte("object path"))
}

// expect runs a subcommand that must end with a code and say something, and returns all that it printed.
func (h home) expect(t *testing.T, code int, says string, args ...string) string {
	t.Helper()
	command := h.command(headless, args...)
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code || !bytes.Contains(output, []byte(says)) {
		t.Errorf("%.300q: want %d and %q, got %d: %.2000s", args, code, says, command.ProcessState.ExitCode(), output)
	}
	return string(output)
}

const completed = "State: completed"

func TestALoginIsKeptInARealKeychain(t *testing.T) {
	useKeychain(t)
	token := strings.Repeat("0123456789", 500)
	h := home(t.TempDir())
	agent := authtest.Start(t, authtest.Options{Authorize: authtest.RequireBearer(token)}).URL
	login := []string{"auth", "login", "-a", agent, "--bearer", token}
	logout := []string{"auth", "logout", "-a", agent}
	send := []string{"send", "task", "-a", agent}
	wantItems := func(want int) {
		t.Helper()
		if got := keychainItems(); got != want {
			t.Errorf("the keychain has %d items, want %d", got, want)
		}
	}

	holder := h.command(headless, "console", "--record", "-a", agent, "--bearer", token)
	stdin, _ := holder.StdinPipe()
	stdout, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}

	_, _ = stdin.Write([]byte("{}\n"))
	_, _ = stdout.Read(make([]byte, 1)) // It has the store open by the time that it prints the answer.
	h.expect(t, 0, "Console", "history", "list")
	h.expect(t, 0, "Signed in: Bearer token", login...)
	h.expect(t, 0, completed, send...)
	_ = holder.Process.Kill()
	_ = holder.Wait()

	h.expect(t, 0, "", login...)
	wantItems(4)
	h.expect(t, 0, "Signed in: no", logout...)
	wantItems(0)
	h.expect(t, 4, "401", send...)

	for _, repair := range [][]string{logout, login} {
		h.expect(t, 0, "", login...)
		files, _ := filepath.Glob(filepath.Join(string(h), "sign-ins", "*.json"))
		if err := os.WriteFile(files[0], []byte(authtest.ReadFile(t, files[0])+"<<<"), 0o600); err != nil {
			t.Fatal(err)
		}

		h.expect(t, 4, "Sign in again, or sign out", send...)
		h.expect(t, 0, "settings cannot be read", "auth", "status", "-a", agent)
		h.expect(t, 0, "", repair...)
	}

	wantItems(4)
	h.expect(t, 0, completed, send...)

	t.Setenv(busVariable, "unix:path=/dev/null/no-bus")
	h.expect(t, 4, "there is no keychain or it is locked", send...)
	h.expect(t, 1, "There is no keychain", login...)
	h.expect(t, 0, completed, append(send, "--bearer", token)...)
}
