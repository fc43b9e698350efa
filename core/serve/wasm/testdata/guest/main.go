// Command guest does what the first word of a message's text says. It avoids large packages, which
// would take longer to compile than all the tests take to run.
package main

import (
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var (
	runs  int
	hoard [][]byte
)

func say(text string) { os.Stdout.WriteString(text) }

func main() {
	stdin, _ := io.ReadAll(os.Stdin)
	_, text, _ := strings.Cut(string(stdin), `"text":"`)
	text, _, _ = strings.Cut(text, `"`)

	verb, rest, _ := strings.Cut(text, " ")
	switch verb {
	case "echo":
		say(string(stdin))
	case "print":
		say(rest)
	case "image":
		say("\x89PNG\r\n\x1a\n")
	case "runs":
		runs++
		say(strconv.Itoa(runs) + " " + rest)
	case "lines":
		n, _ := strconv.Atoi(rest)
		for i := range n {
			println("line", i+1)
		}
	case "fail":
		print("first\n\n\x1b[1m\xff\rlast")
		os.Exit(3)
	case "panic":
		panic("on request")
	case "spin":
		println("started")
		for {
		}
	case "sleep":
		println("started")
		time.Sleep(time.Hour)
	case "nap":
		before := time.Now()
		time.Sleep(time.Millisecond)
		say(strconv.FormatBool(time.Since(before) >= time.Millisecond) + " " + strconv.FormatInt(before.Unix(), 10))
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 1<<20))
		}
	case "flood":
		out := os.Stdout
		if rest == "stderr" {
			out = os.Stderr
		}

		line := strings.Repeat("x", 1<<16)
		for {
			out.WriteString(line)
		}
	case "read":
		content, _ := os.ReadFile(rest)
		entries, _ := os.ReadDir(".")
		wrote := os.WriteFile(rest, nil, 0o600) == nil
		say("read " + strconv.Quote(string(content)))
		say(", listed " + strconv.Itoa(len(entries)))
		say(", wrote " + strconv.FormatBool(wrote))
	case "descriptors":
		for fd := range 64 {
			if syscall.Fstat(fd, new(syscall.Stat_t)) == nil {
				say(strconv.Itoa(fd) + " ")
			}
		}
	case "environment":
		say(strings.Join(append(os.Args, os.Environ()...), " "))
	}
}
