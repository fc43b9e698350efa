package signin

import (
	"cmp"

	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const defaultAWSCommand = "aws configure export-credentials"

// The sources of AWS keys, in the order of their switch.
const (
	keysFromVariables = iota
	keysFromCommand
)

// awsForm asks where the AWS keys come from, and what they sign for.
type awsForm struct {
	*kit.Box
	schemeName string

	source *kit.Switch
	// sourceArea shows the details of the selected source.
	sourceArea *kit.Box
	command    *kit.Input
	region     *kit.Input
	service    *kit.Input
}

func newAWSForm(p *panel, scheme card.Scheme) *awsForm {
	initial := auth.NewAWSCredential(auth.AWS{}, "")
	if existing := p.credentialFor(scheme); existing != nil && existing.AWS != nil {
		initial = *existing
	}

	inferred := auth.InferAWS(p.Endpoint, p.profile.AccountID)
	f := &awsForm{
		schemeName: scheme.Name,
		sourceArea: kit.Column(3),
		command:    p.newInput(defaultAWSCommand, initial.Command),
		region:     p.newInput(cmp.Or(inferred.Region, "Required here"), initial.AWS.Region),
		service:    p.newInput(inferred.Service, initial.AWS.Service),
	}

	source := keysFromVariables
	if initial.Command != "" || auth.CheckAWSVariables() != nil {
		source = keysFromCommand
	}

	f.source = kit.NewSwitch(kit.Segment, []string{"From the variables", "From a command"}, func(source int) {
		f.showSource(source)
		kit.Focus(f.focusTarget())
	}).WithSelected(source)
	f.showSource(source)

	header := kit.Row(0, kit.Grow(kit.NewLabel("Keys", theme.Body)), f.source)
	scope := fieldPair(kit.Labelled("Region", f.region), kit.Labelled("Service", f.service))
	f.Box = kit.Column(theme.Spacing, kit.Column(3, header, f.sourceArea), scope)

	return f
}

func (f *awsForm) showSource(source int) {
	const (
		commandHelp   = "Runs in your shell whenever new keys are needed. It must print AWS's credential_process JSON."
		variablesHelp = "Reads AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and any AWS_SESSION_TOKEN."
	)

	if source == keysFromCommand {
		f.sourceArea.Set(f.command, kit.NewText(commandHelp, theme.Caption))
		return
	}

	if err := auth.CheckAWSVariables(); err != nil {
		f.sourceArea.Set(kit.NewText(err.Error()+".", theme.Caption.WithColor(theme.Warning)))
		return
	}

	f.sourceArea.Set(kit.NewText(variablesHelp, theme.Caption))
}

func (f *awsForm) focusTarget() kit.View {
	if f.source.Selected() == keysFromCommand {
		return f.command
	}
	return f.region
}

func (f *awsForm) credential() auth.Credential {
	command := ""
	if f.source.Selected() == keysFromCommand {
		command = cmp.Or(trimmedText(f.command), defaultAWSCommand)
	}

	c := auth.NewAWSCredential(auth.AWS{Region: trimmedText(f.region), Service: trimmedText(f.service)}, command)
	c.Scheme = f.schemeName
	return c
}
