package talk

import (
	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

// usualPostcode is the length below which a postcode that does not fit is taken to have more to come.
const usualPostcode = 5

// readAddress reads one or more parts of a record that is a postal address. Callers give an address
// in pieces, and not always the one that was asked for.
func (t *turn) readAddress(record *policy.Record, partAsked string, u utterance) command {
	if record == nil || u.plain != "" {
		return command{}
	}
	names := map[hear.AddressPart]string{}
	for _, name := range record.Parts {
		names[t.ear.AddressPartNamed(name)] = name
	}
	asked, said := hear.Street, t.ear.Address(u.text)
	if partAsked != "" {
		asked = t.ear.AddressPartNamed(partAsked)
	}
	postcode := said[hear.Postcode]
	switch {
	case names[hear.Street] != "" && asked == hear.Street && t.top().Unfinished == "" && t.ear.IsBareStreet(u.text):
		return command{kind: cmdUnfinished} // "Drive" may follow. If nothing does, the next such answer is taken as whole.
	case names[hear.Street] == "" || asked == hear.NotAddress || said == hear.Address{}:
		return command{}
	case asked == hear.Street && said == hear.Address{hear.Postcode: postcode}: // It is the house number.
		return command{kind: cmdUnfinished}
	case asked == hear.Postcode && said == hear.Address{hear.Region: said[hear.Region]}: // The postcode comes next.
		return command{kind: cmdPause}
	case said[asked] == "":
		return command{}
	case postcode != "" && !t.isWholePostcode(postcode):
		if len(postcode) < usualPostcode {
			return command{kind: cmdUnfinished}
		}
		return command{} // It may be another country's.
	}
	parts := map[string]any{}
	for part := hear.Street; part <= hear.Postcode; part++ {
		switch {
		case said[part] == "":
		case names[part] != "":
			parts[names[part]] = said[part]
		case part != hear.Region: // The postcode implies the region.
			return command{}
		}
	}
	return command{kind: cmdValue, parts: parts}
}

func (t *turn) isWholePostcode(code string) bool {
	return isWhole(policy.Form{Type: policy.TypePostcode, Region: t.policy.Region()}, code)
}
