//go:build e2e

package e2e

import (
	"net"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
)

// frameworkServer is a real server with a scripted model, and how its framework differs from the others.
type frameworkServer struct {
	url string
	// ignoringURL is that of the same agent, served so that it ignores approvals.
	ignoringURL string
	// deletions is the file in which the tool that needs approval lists its runs. It is empty if there is no such tool.
	deletions string
	bookings  *atomic.Int64

	// work is what it shows of how it finds the weather.
	work []string
	// cityFlags answer its question, after which it says cityAnswer.
	cityFlags  []string
	cityAnswer string
	// reason is what it says of its failure.
	reason string

	dropsFiles bool
	// failsInstantCalls is set if a blocking call gets an error, rather than a failed task.
	failsInstantCalls bool
}

// noTelemetry keeps the frameworks from calling their makers, and from looking for a cloud's metadata server.
var noTelemetry = []string{
	"MASTRA_TELEMETRY_DISABLED=1", "OTEL_SDK_DISABLED=true", "DO_NOT_TRACK=1",
	"METADATA_SERVER_DETECTION=none", "NO_GCE_CHECK=true", "AWS_EC2_METADATA_DISABLED=true",
}

func isReady(line string) bool { return line == "ready" }

// startFramework runs a script with a program that `make e2e` has installed, and returns its origin.
func startFramework(t *testing.T, program, script string, args ...string) string {
	t.Helper()

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}

	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	_ = listener.Close()

	folder := filepath.Join("testdata", "frameworks")
	command := []string{filepath.Join(folder, "env", "bin", program), filepath.Join(folder, script), port}

	// NODE_OPTIONS is meant for the system's Node.
	serve(t, isReady, "env", slices.Concat([]string{"NODE_OPTIONS="}, noTelemetry, command, args)...)
	return "http://" + address
}

func startADK(t *testing.T) frameworkServer {
	deletions := filepath.Join(t.TempDir(), "deletions")
	origin := startFramework(t, "node", "adk.mjs", deletions)

	return frameworkServer{
		url:         origin + "/approving",
		ignoringURL: origin,
		deletions:   deletions,
		bookings:    new(atomic.Int64),
		work:        []string{"I need the tool.", "get_weather(city: Oslo)", "temp: 4", "I should be brief."},
		cityFlags:   []string{"Oslo"},
		cityAnswer:  `ask_user gave {"result":"Oslo"}.`,
		reason:      "429 the model is out of quota",
	}
}

func startMastra(t *testing.T) frameworkServer {
	deletions := filepath.Join(t.TempDir(), "deletions")

	return frameworkServer{
		url:        startFramework(t, "node", "mastra.mjs", deletions) + "/api/a2a/weather",
		deletions:  deletions,
		bookings:   new(atomic.Int64),
		cityFlags:  []string{"--data-part", `{"city":"Oslo"}`},
		cityAnswer: `ask_user gave {"city":"Oslo"}.`,
		reason:     "the model is out of quota",

		dropsFiles:        true,
		failsInstantCalls: true,
	}
}

// fasta2a gives no reason for a failure.
func startFastA2A(t *testing.T) frameworkServer {
	return frameworkServer{
		url:        startFramework(t, "python", "fasta2a_agent.py"),
		cityFlags:  []string{"Oslo"},
		cityAnswer: forecast,
	}
}
