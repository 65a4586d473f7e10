package remote

import (
	"encoding/json"
	"reflect"
	"testing"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

func TestPartsHaveTheJSONTypesOfTheDocument(t *testing.T) {
	trip := &policy.Record{
		Parts: []string{"flown", "bags", "leaves"},
		Types: map[string]policy.Form{"flown": {Type: policy.TypeBool}, "bags": {Type: policy.TypeInt}, "leaves": {Type: policy.TypeTime}},
	}
	parts, err := readParts("parts", trip, object{"flown": false, "bags": json.Number("0"), "leaves": "09:30:00"})
	if err != nil || !reflect.DeepEqual(parts, value.Parts{"false", "0", "09:30"}) {
		t.Fatalf("got %q, %v", parts, err)
	}
	if sent, _ := json.Marshal(writeParts(trip, parts)); string(sent) != `{"bags":0,"flown":false,"leaves":"09:30"}` {
		t.Errorf("the backend is sent %s", sent)
	}
	if _, err := readParts("parts", trip, object{"flown": "yes", "bags": nil, "leaves": nil}); err == nil {
		t.Error(`"yes" is taken for a bool`)
	}
}
