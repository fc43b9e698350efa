package signin

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

// usesAWS reports whether any flag asks for AWS Signature V4.
func (f *Flags) usesAWS() bool {
	return f.aws || f.awsCommand != "" || f.awsSettings != auth.AWS{}
}

// withAWSCredential adds the credential of --aws to those of the other flags. The card may be nil.
func withAWSCredential(f *Flags, c *card.Card, others []auth.Credential) ([]auth.Credential, error) {
	credential := auth.NewAWSCredential(f.awsSettings, f.awsCommand)
	credential.Scheme = chooseScheme(c, f.scheme, auth.AWSSignature).Name

	if f.oauth.ClientID != "" || slices.ContainsFunc(others, credential.SharesSlot) {
		return nil, fault.New(fault.Usage, "An AWS signature takes the Authorization header, and so does another flag").
			WithHint("Give only one of them.")
	}

	return append(others, credential), nil
}
