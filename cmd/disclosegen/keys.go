package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"disclosegen/guard/gate"
	"disclosegen/guard/store"
)

// The environment variables that hold secrets.
const (
	gateTokenVariable    = "DISCLOSURE_GATE_TOKEN"
	backendTokenVariable = "DISCLOSURE_BACKEND_TOKEN"
	metricsTokenVariable = "DISCLOSURE_METRICS_TOKEN"
	storeKeyVariable     = "DISCLOSURE_STORE_KEY"
	oldStoreKeyVariable  = "DISCLOSURE_OLD_STORE_KEY"
)

const rekeyAdvice = "to keep a database that is under another key, or under a gate token, put that in " +
	oldStoreKeyVariable + " and run 'disclosegen admin SPEC rekey'"

// secret returns a variable that must be set, less the space around it.
func secret(variable string) (string, error) {
	text := strings.TrimSpace(os.Getenv(variable))
	if text == "" {
		return "", fmt.Errorf("set %s; make a value with 'openssl rand -hex 32'", variable)
	}
	return text, nil
}

// strongSecret is secret, and refuses one that is short enough to guess.
func strongSecret(variable string) (string, error) {
	text, err := secret(variable)
	if err == nil && utf8.RuneCountInString(text) < gate.MinTokenLength {
		err = fmt.Errorf("%s needs at least %d characters; make a value with 'openssl rand -hex 32'", variable, gate.MinTokenLength)
	}
	return text, err
}

// tokensIn returns the one or more tokens in a variable.
func tokensIn(variable string) (gate.Tokens, error) {
	list, err := secret(variable)
	if err != nil {
		return nil, err
	}
	tokens, err := gate.ParseTokens(list)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", variable, err)
	}
	return tokens, nil
}

// storeKey returns the runtime's key for the text of a store key. The text is not trimmed,
// because databases exist whose key ends in a newline.
func storeKey(text string) []byte {
	key := sha256.Sum256([]byte(text))
	return key[:]
}

// keyIn returns the store key in a variable, however weak.
func keyIn(variable string) ([]byte, error) {
	if os.Getenv(variable) == "" {
		return nil, fmt.Errorf("set %s to the key that the database is under, which is the gate's token if the gate had no key", variable)
	}
	return storeKey(os.Getenv(variable)), nil
}

// strongStoreKey returns a store key that is fit to serve under: a long one, which nobody holds as a token.
func strongStoreKey() ([]byte, error) {
	text, err := strongSecret(storeKeyVariable)
	if err != nil {
		return nil, err
	}
	for _, variable := range []string{gateTokenVariable, backendTokenVariable, metricsTokenVariable} {
		if tokens, _ := tokensIn(variable); tokens.Has(text) { // a token that is unset or short cannot be this key
			return nil, fmt.Errorf("%s must differ from %s; make a value with 'openssl rand -hex 32'", storeKeyVariable, variable)
		}
	}
	return keyIn(storeKeyVariable)
}

// explainKey rewords the runtime's refusal of a key for someone who gave it in a variable.
func explainKey(variable string, err error) error {
	if !errors.Is(err, store.ErrOtherKey) {
		return err
	}
	message := "this database is not under the key in " + variable
	if text := os.Getenv(variable); text != strings.TrimSpace(text) {
		message += ", whose leading or trailing white space counts"
	}
	if variable == storeKeyVariable {
		message += "; " + rekeyAdvice
	}
	return errors.New(message)
}
