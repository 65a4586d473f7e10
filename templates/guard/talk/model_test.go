package talk_test

import (
	"strings"
	"testing"

	"disclosegen/internal/transcript"
	"disclosegen/spec/spectest"
	"disclosegen/templates/guard"
	"disclosegen/templates/guard/talk"
)

// toModel plays a call on the collector, and returns what its last line gives the model.
func toModel(t *testing.T, call string) talk.Model {
	t.Helper()
	service := spectest.Service(t, spectest.Example(t, "collector").Policy, &spectest.Backend{}, guard.Options{})
	lines, err := transcript.Parse("dial: +15550100\n" + call)
	if err != nil {
		t.Fatal(err)
	}
	phone := transcript.Phone{Turn: talk.New(service).Turn}
	if _, err := phone.Replay(t.Context(), lines); err != nil {
		t.Fatal(err)
	}
	if phone.Reply.Model == nil {
		return talk.Model{}
	}
	return *phone.Reply.Model
}

func TestTheModelIsToldToKeepASecretService(t *testing.T) {
	context := toModel(t, "caller: who is this").Context
	if strings.Contains(context, "Harbor") || !strings.Contains(context, "Do not say or hint who you are") {
		t.Errorf("the model was told:\n%s", context)
	}
}

func TestARemarkOverASecretReachesTheModelWithoutIt(t *testing.T) {
	const atDateOfBirth = "caller: can i pay\nmodel calls: pay {}\nkeys: 40012345\ncaller: "
	for said, want := range map[string]string{
		"you rang me 6 times so stop calling":       "you rang me [secret] times so stop calling",
		"my mother always said it was 15 june 1979": "my mother always said it was [secret]",
		"christmas eve ninety one":                  "",
	} {
		if got := toModel(t, atDateOfBirth+said).Text; got != want {
			t.Errorf("%q reached the model as %q, want %q", said, got, want)
		}
	}
}
