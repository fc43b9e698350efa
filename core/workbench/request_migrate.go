package workbench

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

const (
	// savedInfix follows the agent's id in the key of a request that an earlier version saved beside the drafts.
	savedInfix = "/saved/"
	// formerAgentKey keeps the agent that a stored suite named, if that is not the one which the window ran it on.
	formerAgentKey = "x-former-agent"

	maskedNote = "# Each " + secret.Masked + " was a secret, which a file never holds.\n" +
		"# List a name under secrets in " + workspace.FileName + ", and write {{name}} in its place.\n"
)

// Original is a stored text whose secrets were masked as it moved into a file. It stays in the store, since the user
// may have those secrets nowhere else, until they have it forgotten.
type Original struct {
	// File is the masked copy's path in the default workspace.
	File string `json:"file"`
	Text string `json:"text"`
}

// Originals returns the records, whose keys are their files.
func (w *Workbench) Originals() kv.Records[Original] {
	return kv.Records[Original]{Bucket: w.Store.Bucket("moved-originals")}
}

var (
	// savedKey matches the whole key, since that of a draft may start with any folder's path.
	savedKey  = regexp.MustCompile(`^([^/]+)` + savedInfix + `[^/]+$`)
	agentLine = regexp.MustCompile(`(?m)^agent:`)
)

// migrateRequests moves the saved requests and the suites that earlier versions kept in the store into the default
// workspace. Each agent gets a file of requests, and one for its suite.
func (w *Workbench) migrateRequests() error {
	drafts := kv.Records[agents.Draft]{Bucket: w.Store.Bucket(draftsBucket)}
	draftKeys, draftsErr := drafts.Keys("")

	owners := map[string]bool{}
	for _, key := range draftKeys {
		if match := savedKey.FindStringSubmatch(key); match != nil {
			owners[match[1]] = true
		}
	}

	suites := kv.Records[string]{Bucket: w.Store.Bucket("suites")}
	suiteKeys, suitesErr := suites.Keys("")

	moveSaved := func(to *workspace.Workspace, agentID string) error { return w.moveSaved(to, drafts, agentID) }
	moveSuite := func(to *workspace.Workspace, agentID string) error { return w.moveSuite(to, suites, agentID) }

	return errors.Join(
		draftsErr,
		suitesErr,
		w.Workspaces.MoveOut("saved requests", drafts.Bucket, slices.Sorted(maps.Keys(owners)), moveSaved),
		w.Workspaces.MoveOut("suites", suites.Bucket, suiteKeys, moveSuite),
	)
}

// ownerOf returns the agent that some stored requests belong to, and its mention. Both are zero if it has gone.
func (w *Workbench) ownerOf(agentID string) (owner agents.Agent, mention string) {
	owner, isListed := w.Agents.Get(agentID)
	if !isListed {
		return agents.Agent{}, ""
	}

	mention = w.MentionOf(owner)
	if secret.Mask(nil).Text(mention) != mention {
		mention = SavedPrefix + agentID
	}

	return owner, mention
}

// moveSaved deletes all of an agent's records at once, so that an attempt that follows a kill makes the same files.
func (w *Workbench) moveSaved(to *workspace.Workspace, records kv.Records[agents.Draft], agentID string) error {
	keys, keysErr := records.Keys(agentID + savedInfix)
	saved, err := records.All(agentID + savedInfix)
	if err := errors.Join(keysErr, err); err != nil || len(saved) == 0 {
		return err
	}

	slices.SortStableFunc(saved, func(a, b agents.Draft) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})

	owner, mention := w.ownerOf(agentID)
	stem := workspace.Stem(owner.Name(), "agent")
	place := to.Folder.Path(requests.Root + "/" + stem + ".yaml")

	var originals, cases []suite.Case
	for _, draft := range saved {
		masked, _ := draft.WithoutPasswords(request.Passwords{}) // Its passwords were left out as it was saved.
		cases = append(cases, CaseFromDraft(masked, place))
		originals = append(originals, CaseFromDraft(draft, place))
	}

	if err := w.adoptCases(to, stem, suite.Suite{Agent: mention, Cases: cases}, originals); err != nil {
		return err
	}

	return records.Delete(keys...)
}

// adoptCases writes a suite as one file, or as several if that would be over a limit.
func (w *Workbench) adoptCases(to *workspace.Workspace, stem string, masked suite.Suite, originals []suite.Case) error {
	text := masked.YAML()
	count := len(masked.Cases)

	fits := count <= limit.Cases && limit.YAML.Check(len(maskedNote)+len(text)) == nil
	if fits || count == 1 {
		return w.adoptSuite(to, stem, text, suite.Suite{Agent: masked.Agent, Cases: originals}.YAML())
	}

	first := suite.Suite{Agent: masked.Agent, Cases: masked.Cases[:count/2]}
	if err := w.adoptCases(to, stem, first, originals[:count/2]); err != nil {
		return err
	}

	second := suite.Suite{Agent: masked.Agent, Cases: masked.Cases[count/2:]}
	return w.adoptCases(to, stem, second, originals[count/2:])
}

func (w *Workbench) moveSuite(to *workspace.Workspace, records kv.Records[string], agentID string) error {
	text, found, err := records.Load(agentID)
	if err != nil || !found {
		return err
	}

	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if strings.TrimSpace(text) != "" {
		owner, mention := w.ownerOf(agentID)
		stem := workspace.Stem(owner.Name(), "agent") + "-suite"

		text = sentTo(owner, mention, text)
		if err := w.adoptSuite(to, stem, text, text); err != nil {
			return err
		}
	}

	return records.Delete(agentID)
}

// sentTo has a stored suite name its owner, since the window ran it on that agent whichever it named.
func sentTo(owner agents.Agent, mention, text string) string {
	if mention == "" {
		return text
	}

	tree, _ := yamldoc.Tree(text) // A half-written one is moved too.
	named := tree.Get("agent").Str()

	changed := text
	var err error
	if named != "" && named != mention && named != owner.Ref.URL {
		changed, err = yamldoc.RenameKey(text, "/agent", formerAgentKey)
	}
	if err == nil {
		changed, err = requests.WithAgent(changed, mention)
	}

	switch {
	case err == nil:
		return changed
	case agentLine.MatchString(text):
		return text
	default:
		return yamldoc.Write(jsondoc.NewObject(jsondoc.Pair("agent", jsondoc.NewString(mention)))) + text
	}
}

// adoptSuite writes a masked copy of a text, and keeps the original if that has more.
func (w *Workbench) adoptSuite(to *workspace.Workspace, stem, text, original string) error {
	text = maskSuite(text)

	hadSecrets := text != original && secret.IsMasked(text)
	if hadSecrets {
		text = maskedNote + text
	}

	name, err := workspace.AtFreePath(requests.Root, stem, func(name string) error { return to.Folder.Adopt(name, text) })
	if err != nil || !hadSecrets {
		return err
	}

	return w.Originals().Save(name, Original{File: name, Text: original})
}

// maskSuite hides the secrets in a suite's values, and then those in its comments and in lines that do not parse.
func maskSuite(text string) string {
	mask := secret.Mask(nil)

	tree, parseErr := yamldoc.Tree(text)
	if tree != nil {
		masked, _ := jsondoc.Parse(mask.Data(tree.String())) // Masking keeps JSON valid.
		merged, _ := yamldoc.Merge(text, "", tree, masked)
		text = cmp.Or(merged, yamldoc.Write(masked))
	}

	var lines strings.Builder
	for line := range strings.Lines(text) {
		value, comment, hasComment := strings.Cut(line, "#")

		switch {
		case parseErr != nil:
			line = mask.Text(line)
		case hasComment:
			line = value + "#" + mask.Text(comment)
		}
		lines.WriteString(line)
	}

	return lines.String()
}
