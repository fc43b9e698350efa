package origin_test

import (
	"net/url"
	"testing"

	"a2adesk/core/base/origin"
)

func TestOf(t *testing.T) {
	tests := []struct{ name, address, want string }{
		{"drops all but the origin", "https://ann:pw@agent.example/a2a?key=1#top", "https://agent.example"},
		{"lowercases", "HTTPS://Agent.EXAMPLE", "https://agent.example"},
		{"drops the root dot", "https://agent.example./", "https://agent.example"},
		{"keeps a subdomain", "https://eu.agent.example", "https://eu.agent.example"},
		{"drops the default HTTP port", "http://agent.example:80", "http://agent.example"},
		{"drops the default HTTPS port", "https://agent.example:443", "https://agent.example"},
		{"drops an empty port", "https://agent.example:/", "https://agent.example"},
		{"keeps the HTTPS port on HTTP", "http://agent.example:443", "http://agent.example:443"},
		{"keeps the HTTP port on HTTPS", "https://agent.example:80", "https://agent.example:80"},
		{"keeps a port that ends like the default", "http://agent.example:8080", "http://agent.example:8080"},
		{"maps ws to http", "ws://agent.example:80/socket", "http://agent.example"},
		{"maps wss to https", "wss://agent.example:443/socket", "https://agent.example"},
		{"maps localhost to its address", "http://LocalHost.:9000", "http://127.0.0.1:9000"},
		{"keeps a subdomain of localhost", "http://app.localhost", "http://app.localhost"},
		{"brackets IPv6", "http://[2001:DB8::1]:9000", "http://[2001:db8::1]:9000"},
		{"keeps IPv6 that ends like the default port", "http://[2001:db8::80]", "http://[2001:db8::80]"},
		{"knows no default port for other schemes", "grpc://agent.example:443", "grpc://agent.example:443"},
		{"adds no port for other schemes", "grpc://agent.example", "grpc://agent.example"},
		{"is not fooled by a host as the user name", "https://agent.example@other.example", "https://other.example"},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			address, err := url.Parse(test.address)
			if err != nil {
				t.Fatal(err)
			}
			if got := origin.Of(address); got != test.want {
				t.Errorf("Of(%s) = %q, want %q", test.address, got, test.want)
			}
		})
	}
}

func TestIsLoopback(t *testing.T) {
	tests := []struct {
		host string
		want bool
	}{
		{"localhost", true},
		{"LOCALHOST.", true},
		{"app.localhost", true},
		{"127.0.0.1", true},
		{"127.8.9.10", true},
		{"::1", true},
		{"::ffff:127.0.0.1", true},
		{"0.0.0.0", true},
		{"::", true},

		{"", false},
		{"agent.example", false},
		{"notlocalhost", false},
		{"localhost.example", false},
		{"127.0.0.1.example", false},
		{"128.0.0.1", false},
		{"192.168.1.10", false},
		{"2001:db8::1", false},
		{"localhost:8080", false}, // Callers split the port off first.
	}

	for _, test := range tests {
		if got := origin.IsLoopback(test.host); got != test.want {
			t.Errorf("IsLoopback(%q) = %t, want %t", test.host, got, test.want)
		}
	}
}
