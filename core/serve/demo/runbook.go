package demo

import (
	"fmt"
	"strings"
	"time"
)

var problemSlots = slots{wholeText: "problem"}

// runbook has the steps for one kind of problem, and their fixed outcome.
type runbook struct {
	Topic   string   `json:"topic"`
	Steps   []string `json:"steps"`
	Solved  bool     `json:"solved"`
	Finding string   `json:"finding"`

	keywords pattern
}

// runbooks are tried in order, so a forgotten email password gets the Password runbook.
var runbooks = []runbook{
	{
		Topic:    "Password",
		keywords: anyWordPattern(`passwords?|locked out`),
		Solved:   true,
		Steps:    []string{"Confirm the user's identity", "Unlock the account", "Send a reset link"},
		Finding:  "The account is unlocked, and a reset link was sent.",
	},
	{
		Topic:    "VPN",
		keywords: anyWordPattern(`vpn`),
		Steps: []string{
			"Check the internet connection",
			"Restart the VPN client",
			"Try the backup gateway",
			"Check the device certificate",
		},
		Finding: "The device certificate has expired, and a technician must issue a new one.",
	},
	{
		Topic:    "Printer",
		keywords: anyWordPattern(`print(?:s|ers?|ing)?`),
		Solved:   true,
		Steps:    []string{"Check that the printer is online", "Clear the print queue", "Print a test page"},
		Finding:  "A stuck job was blocking the queue, and was removed.",
	},
	{
		Topic:    "Wi-Fi",
		keywords: anyWordPattern(`wi[- ]?fi|wireless`),
		Solved:   true,
		Steps:    []string{"Check the signal", "Forget the network and join it again", "Renew the network address"},
		Finding:  "The saved network profile was out of date, and was replaced.",
	},
	{
		Topic:    "Email",
		keywords: anyWordPattern(`(?:e-?)?mails?|mailbox|inbox`),
		Solved:   true,
		Steps: []string{
			"Check the mail service",
			"Check the mailbox quota",
			"Archive old messages",
			"Send a test message",
		},
		Finding: "The mailbox was full, and old messages were archived.",
	},
	{
		Topic:    "Slow computer",
		keywords: anyWordPattern(`slow(?:ly)?|sluggish|freez(?:es|ing)|frozen`),
		Steps:    []string{"Look for busy programs", "Clear temporary files", "Test the disk"},
		Finding:  "The disk is failing, and a technician must replace it.",
	},
}

var generalRunbook = runbook{
	Topic:   "General",
	Steps:   []string{"Check for known outages", "Restart the device", "Install pending updates"},
	Finding: "The general steps found no cause, so a technician must take a look.",
}

func findRunbook(problem string) runbook {
	for _, candidate := range runbooks {
		if candidate.keywords().MatchString(problem) {
			return candidate
		}
	}
	return generalRunbook
}

func troubleshoot(t *task) {
	selected := findRunbook(t.input.Get("problem").Str())

	stepDuration := 750 * time.Millisecond / time.Duration(len(selected.Steps))
	for _, step := range selected.Steps {
		t.progress(step, stepDuration)
	}

	verdict := "Not solved"
	if selected.Solved {
		verdict = "Solved"
	}

	t.streamSummary(fmt.Sprintf("## %s runbook\n\n- %s\n\n**%s.** %s",
		selected.Topic, strings.Join(selected.Steps, "\n- "), verdict, selected.Finding))
	finish(t, "diagnosis", selected)
}
