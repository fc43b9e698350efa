package host

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2acrypto"
	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/jsondoc"
)

const keysPath = "/.well-known/jwks.json"

// sign signs the cards with a key made for the purpose, and keeps its public half.
func (p *published) sign(ctx context.Context, keysURL string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}

	// A new id for each key, so that a card kept from before a restart is not taken for a forgery.
	id := "card-" + strings.ToLower(rand.Text()[:8])
	signer, err := a2acrypto.NewSigner(a2acrypto.SignerConfig{PrivateKey: key, KeyID: id, JWKSURL: keysURL})
	if err != nil {
		return err
	}

	p.keys = docOf(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: key.Public(), KeyID: id, Algorithm: string(jose.ES256), Use: "sig"}}})
	for _, doc := range []**jsondoc.Value{&p.card, &p.extended} {
		if *doc == nil {
			continue
		}

		signature, err := signer.Sign(ctx, []byte((*doc).String()))
		if err != nil {
			return err
		}

		*doc = (*doc).With("signatures", jsondoc.NewArray(docOf(signature)))
	}

	return nil
}

func docOf[T any](value T) *jsondoc.Value { return jsondoc.MustParse(string(encode(value))) }
