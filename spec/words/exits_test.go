package words

import (
	"strings"
	"testing"

	"disclosegen/guard/policy"
)

func TestTheEmergencyLineNamesTheRegionsNumber(t *testing.T) {
	for tag, number := range map[string]string{
		"en": "your local emergency number", "en-AU": "call 0 0 0 now", "en-Latn-us": "call 9 1 1 now", "de": "den örtlichen Notruf.",
		"de-AT": "den Notruf 1 1 2.", "es-MX": "al 9 1 1.", "es-419": "de su zona.", "fr-FR": "le 1 1 2.", "it-IT": "numero 1 1 2.", "pt-BR": "o 1 9 2.",
	} {
		lines, translated := Exits(tag)
		if !translated || !strings.Contains(string(lines[policy.ExitEmergency]), number) || lines[policy.ExitBereavement] == "" {
			t.Errorf("%s gives %q", tag, lines)
		}
	}
}
