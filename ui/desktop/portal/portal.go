// Package portal shows the desktop's own file picker, through the XDG desktop portal on the session bus.
//
// It makes the calls itself, because rymdport/portal turns a "+" in a file's name into a space, and cannot be
// cancelled.
package portal

import (
	"context"
	"net/url"
	"os"

	"github.com/godbus/dbus/v5"

	"a2adesk/core/base/fault"
)

const (
	busName          = "org.freedesktop.portal.Desktop"
	objectPath       = "/org/freedesktop/portal/desktop"
	chooserInterface = "org.freedesktop.portal.FileChooser"
	requestInterface = "org.freedesktop.portal.Request"

	// picked is the response of a request that the user has neither cancelled nor closed.
	picked = 0
)

// Picker implements kit.DesktopPicker.
type Picker struct {
	// BusAddress is empty where there is no session bus.
	BusAddress string
}

// OfSession returns the picker of the user's session.
func OfSession() Picker { return Picker{BusAddress: os.Getenv("DBUS_SESSION_BUS_ADDRESS")} }

// IsAvailable reports whether the desktop has a picker.
func (p Picker) IsAvailable(ctx context.Context) bool {
	if p.BusAddress == "" {
		return false
	}

	bus, err := dbus.Connect(p.BusAddress)
	if err != nil {
		return false
	}
	defer func() { _ = bus.Close() }()

	const get = "org.freedesktop.DBus.Properties.Get"

	return bus.Object(busName, objectPath).CallWithContext(ctx, get, 0, chooserInterface, "version").Err == nil
}

// Pick waits for the user to choose a file or a folder. It returns "" if they cancel.
func (p Picker) Pick(ctx context.Context, startFolder string, wantsFolder bool) (string, error) {
	bus, err := dbus.Connect(p.BusAddress)
	if err != nil {
		return "", failure(err)
	}
	defer func() { _ = bus.Close() }() // The portal then closes a dialog that is still open.

	// The response may come before the call returns, so the subscription is made first.
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)

	err = bus.AddMatchSignalContext(ctx, dbus.WithMatchInterface(requestInterface), dbus.WithMatchMember("Response"))
	if err != nil {
		return "", failure(err)
	}

	options := map[string]dbus.Variant{
		"directory":      dbus.MakeVariant(wantsFolder),
		"current_folder": dbus.MakeVariant([]byte(startFolder + "\x00")),
	}

	var request dbus.ObjectPath
	call := bus.Object(busName, objectPath).CallWithContext(ctx, chooserInterface+".OpenFile", 0, "", "Open", options)
	if err = call.Store(&request); err != nil {
		return "", failure(err)
	}

	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case signal, isOpen := <-signals:
			if !isOpen {
				return "", failure(dbus.ErrClosed)
			}
			if signal.Path == request {
				return pathIn(signal)
			}
		}
	}
}

func pathIn(response *dbus.Signal) (string, error) {
	var status uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(response.Body, &status, &results); err != nil {
		return "", failure(err)
	}

	uris, _ := results["uris"].Value().([]string)
	if status != picked || len(uris) == 0 {
		return "", nil
	}

	uri, err := url.Parse(uris[0])
	if err != nil || uri.Scheme != "file" {
		return "", fault.New(fault.Usage, "%s is not a file on this machine", uris[0])
	}

	return uri.Path, nil
}

func failure(err error) error {
	return fault.New(fault.Internal, "The desktop's picker failed: %v", err).WithHint("Type the path instead.")
}
