package team

import (
	"cmp"
	"slices"
	"strings"
)

// ChangedValuesText goes with the new values of a step that runs again. The user's words are not repeated, since
// a member that has acted on "one more" must not do so twice.
const ChangedValuesText = "Use these values."

// backgroundLabel introduces the earlier requests.
const backgroundLabel = "Earlier in this conversation:"

// getsSettledValues reports whether the job is sent the settled values. The members of a first request all start
// from that alone, even when one is retried.
func (j *job) getsSettledValues() bool { return j.Role != Planned || j.IsFinal || j.HasHeard }

// needsOnlyText reports whether the job's member has all but the follow-up in its context.
func (j *job) needsOnlyText() bool {
	isUpToDate := j.Context != "" && j.Missed == nil && !j.HasNewValues && j.Earlier != nil
	return j.Role == Asked && j.isAddressed() && isUpToDate && len(j.Take) == 0 && !j.IsFinal
}

// wording returns the true text of the job's message, and the user's request, for a field that is to hold that.
func (j *job) wording(background []string) (text, request string) {
	own := j.unmasked

	switch {
	case j.Ask != "":
		return own.ask, ""
	case j.Role == Planned && !j.HasHeard:
		text = cmp.Or(own.text, own.request)
		return text, text
	case j.isAddressed(), j.IsFinal && !j.HasHeard:
		text = own.request
	case own.text != "":
		text = own.text
	case j.IsNewcomer && len(j.Shares) > 0: // Old words would undo a newer value.
	case (j.Missed != nil || j.Earlier == nil) && !j.hasNewSettledValue():
		text = own.said
	case j.Role == Planned && j.Context == "":
		text = own.request
	}

	request = cmp.Or(text, own.said, own.request, ChangedValuesText)
	text = cmp.Or(text, ChangedValuesText)

	// With no context and no field for a settled value, this is all that it can know of the conversation.
	if (j.Context == "" || j.Missed != nil) && len(j.Shares) == 0 && !j.IsFinal && text != own.text {
		earlier := slices.DeleteFunc(slices.Clone(background), func(said string) bool { return said == text })
		if len(earlier) > 0 {
			text += "\n\n" + backgroundLabel + "\n- " + strings.Join(earlier, "\n- ")
		}
	}

	return text, request
}

// basisOfMessage returns the digests of the values that the job's member has once it is sent its message.
func (j *job) basisOfMessage(settled settledValues, view *View) digests {
	if j.needsOnlyText() {
		return j.Earlier.Basis
	}

	return j.digestInput(settled, view)
}

// unheard returns the masked follow-up that the member failed to do, if the job's message does not repeat it.
func (j *job) unheard() string {
	if j.Missed == nil || !j.Missed.IsFollowUp {
		return ""
	}

	if _, request := j.wording(nil); request == j.unmasked.said && !j.hasNewSettledValue() {
		return ""
	}
	return j.Said
}

func (j *job) hasNewSettledValue() bool {
	return slices.ContainsFunc(j.ChangedFields, func(field string) bool { return j.Shares[field] != "" })
}
