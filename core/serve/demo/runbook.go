package demo

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// runbook is the steps for one kind of problem, and how they always end.
type runbook struct {
	Topic   string   `json:"topic"`
	Steps   []string `json:"steps"`
	Solved  bool     `json:"solved"`
	Finding string   `json:"finding"`

	keywords pattern
}

func anyOf(words string) pattern { return lazily(`(?i)\b(?:` + words + `)\b`) }

// The first that matches is used, so a forgotten email password is a matter of passwords.
var runbooks = []runbook{
	{
		Topic: "Password", keywords: anyOf(`passwords?|locked out`), Solved: true,
		Steps:   []string{"Confirm the user's identity", "Unlock the account", "Send a reset link"},
		Finding: "The account is unlocked, and a reset link was sent.",
	},
	{
		Topic: "VPN", keywords: anyOf(`vpn`),
		Steps:   []string{"Check the internet connection", "Restart the VPN client", "Try the backup gateway", "Check the device certificate"},
		Finding: "The device certificate has expired, and a technician must issue a new one.",
	},
	{
		Topic: "Printer", keywords: anyOf(`print(?:s|ers?|ing)?`), Solved: true,
		Steps:   []string{"Check that the printer is online", "Clear the print queue", "Print a test page"},
		Finding: "A stuck job was blocking the queue, and was removed.",
	},
	{
		Topic: "Wi-Fi", keywords: anyOf(`wi[- ]?fi|wireless`), Solved: true,
		Steps:   []string{"Check the signal", "Forget the network and join it again", "Renew the network address"},
		Finding: "The saved network profile was out of date, and was replaced.",
	},
	{
		Topic: "Email", keywords: anyOf(`(?:e-?)?mails?|mailbox|inbox`), Solved: true,
		Steps:   []string{"Check the mail service", "Check the mailbox quota", "Archive old messages", "Send a test message"},
		Finding: "The mailbox was full, and old messages were archived.",
	},
	{
		Topic: "Slow computer", keywords: anyOf(`slow(?:ly)?|sluggish|freez(?:es|ing)|frozen`),
		Steps:   []string{"Look for busy programs", "Clear temporary files", "Test the disk"},
		Finding: "The disk is failing, and a technician must replace it.",
	},
}

var generalRunbook = runbook{
	Topic:   "General",
	Steps:   []string{"Check for known outages", "Restart the device", "Install pending updates"},
	Finding: "The general steps found no cause, so a technician must take a look.",
}

func runbookFor(problem string) runbook {
	if i := slices.IndexFunc(runbooks, func(r runbook) bool { return r.keywords().MatchString(problem) }); i >= 0 {
		return runbooks[i]
	}
	return generalRunbook
}

func troubleshoot(t *task) {
	book := runbookFor(t.input.Get("problem").Str())
	verdict := "Not solved"
	for _, step := range book.Steps {
		t.progress(step, 750*time.Millisecond/time.Duration(len(book.Steps)))
	}

	if book.Solved {
		verdict = "Solved"
	}

	t.narrate(fmt.Sprintf("## %s runbook\n\n- %s\n\n**%s.** %s", book.Topic, strings.Join(book.Steps, "\n- "), verdict, book.Finding))
	finish(t, "diagnosis", book)
}
