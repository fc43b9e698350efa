package workbench

import (
	"sync"

	"a2adesk/core/connect/client"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
)

// temporaryDemos serves the demo agents for one command, from when one is first named. They are in no list.
type temporaryDemos struct {
	mu     sync.Mutex
	server *host.Server
}

func (d *temporaryDemos) locate(name string) (client.Ref, error) {
	d.mu.Lock()
	defer d.mu.Unlock()

	if d.server == nil {
		server, err := host.Start(0, nil, demo.Agents()...)
		if err != nil {
			return client.Ref{}, err
		}
		d.server = server
	}

	address, err := d.server.URLForPath(name)
	return client.Ref{URL: address}, err
}

func (d *temporaryDemos) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()

	if d.server != nil {
		_ = d.server.Close() // Its work is done.
		d.server = nil
	}
}
