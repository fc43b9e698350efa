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
	"a2adesk/core/serve/host/wire"
)

const keysPath = "/.well-known/jwks.json"

// signDocuments signs the cards with a new key, and adds the key set that holds its public half.
func signDocuments(ctx context.Context, docs documents, keysURL string) (documents, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return documents{}, err
	}

	// Each key gets a new id, so that a card saved before a restart is not mistaken for a forgery.
	keyID := "card-" + strings.ToLower(rand.Text()[:8])
	signer, err := a2acrypto.NewSigner(a2acrypto.SignerConfig{PrivateKey: key, KeyID: keyID, JWKSURL: keysURL})
	if err != nil {
		return documents{}, err
	}

	docs.card, err = signCard(ctx, signer, docs.card)
	if err != nil {
		return documents{}, err
	}

	if docs.extended != nil {
		docs.extended, err = signCard(ctx, signer, docs.extended)
		if err != nil {
			return documents{}, err
		}
	}

	publicKey := jose.JSONWebKey{
		Key:       key.Public(),
		KeyID:     keyID,
		Algorithm: string(jose.ES256),
		Use:       "sig",
	}
	docs.keys = toDocument(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{publicKey}})
	return docs, nil
}

func signCard(ctx context.Context, signer *a2acrypto.Signer, doc *jsondoc.Value) (*jsondoc.Value, error) {
	signature, err := signer.Sign(ctx, []byte(doc.String()))
	if err != nil {
		return nil, err
	}
	return doc.With("signatures", jsondoc.NewArray(toDocument(signature))), nil
}

func toDocument[T any](value T) *jsondoc.Value {
	return jsondoc.MustParse(string(wire.Encode(value)))
}
