package portal_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"a2adesk/ui/desktop/portal"
)

const busConfig = `<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">` +
	`<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`

// startBus starts a bus of the test's own, on which no service can be activated, and returns its address.
func startBus(t *testing.T) string {
	t.Helper()

	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		t.Skip("dbus-daemon is not installed")
	}

	config := filepath.Join(t.TempDir(), "bus.conf")
	if err := os.WriteFile(config, []byte(busConfig), 0o600); err != nil {
		t.Fatal(err)
	}

	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--nofork", "--print-address", "--config-file="+config)
	output, _ := daemon.StdoutPipe()
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = daemon.Wait() })

	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}

	return strings.TrimSpace(address)
}

// servePortal answers each request with a status and a URI, before the call returns.
func servePortal(t *testing.T, address string, status uint32, uri string) {
	t.Helper()

	const (
		desktop = "/org/freedesktop/portal/desktop"
		request = desktop + "/request/1"
	)

	bus, err := dbus.Connect(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bus.Close() })

	openFile := func(_, _ string, _ map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
		results := map[string]dbus.Variant{}
		if uri != "" {
			results["uris"] = dbus.MakeVariant([]string{uri})
		}
		_ = bus.Emit(request, "org.freedesktop.portal.Request.Response", status, results)

		return request, nil
	}
	get := func(_, _ string) (dbus.Variant, *dbus.Error) { return dbus.MakeVariant(uint32(3)), nil }

	_ = bus.ExportMethodTable(map[string]any{"OpenFile": openFile}, desktop, "org.freedesktop.portal.FileChooser")
	_ = bus.ExportMethodTable(map[string]any{"Get": get}, desktop, "org.freedesktop.DBus.Properties")
	if _, err := bus.RequestName("org.freedesktop.portal.Desktop", 0); err != nil {
		t.Fatal(err)
	}
}

func TestThePortalsAnswerBecomesAPath(t *testing.T) {
	tests := []struct {
		name      string
		status    uint32
		uri       string
		want      string
		wantError bool
	}{
		{name: "a file", uri: "file:///tmp/C++%20notes%25.txt", want: "/tmp/C++ notes%.txt"},
		{name: "cancelled", status: 1},
		{name: "closed", status: 2},
		{name: "not local", uri: "sftp://example.invalid/notes", wantError: true},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			picker := portal.Picker{BusAddress: startBus(t)}
			if picker.IsAvailable(t.Context()) {
				t.Fatal("a bus with no portal has a picker")
			}

			servePortal(t, picker.BusAddress, test.status, test.uri)
			if !picker.IsAvailable(t.Context()) {
				t.Fatal("the portal was not found")
			}

			path, err := picker.Pick(t.Context(), "/tmp", false)
			if path != test.want || (err != nil) != test.wantError {
				t.Errorf("got %q, %v", path, err)
			}
		})
	}
}
