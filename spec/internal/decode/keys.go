package decode

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// Keys returns the keys of the block that decodes into a struct of the policy.
func Keys(target any) []string {
	var keys []string
	switch target.(type) {
	case *policy.Stage:
		keys = []string{"name"} // other things are named by their own key
	case *policy.When, *policy.Condition:
		keys = slices.Clone(testKeys)
	}
	var notes []string
	for _, field := range reflect.VisibleFields(reflect.TypeOf(target).Elem()) {
		switch key := field.Tag.Get("spec"); {
		case key == "" || key == "-" || slices.Contains(keys, key):
		case slices.Contains(noteKeys, key):
			notes = append(notes, key)
		default:
			keys = append(keys, key)
		}
	}
	return append(keys, notes...)
}

var formType = reflect.TypeFor[policy.Form]()

var noteKeys = []string{"about", "why", "cites"}

// read decodes a block into a struct of the policy, but for the special keys,
// which are left to the caller.
func (d *decoder) read(v *value, target any, special ...string) block {
	t := reflect.TypeOf(target)
	if d.keys[t] == nil {
		d.keys[t] = Keys(target)
	}
	b := d.block(v, d.keys[t])
	d.fill(b, reflect.ValueOf(target).Elem(), special...)
	return b
}

// fill sets each tagged field whose key is written. Any other keeps its value,
// unless it has a default tag.
func (d *decoder) fill(b block, target reflect.Value, special ...string) {
	for field, into := range target.Fields() {
		key := field.Tag.Get("spec")
		switch v := b.Member(key); {
		case field.Type == formType: // which keys it may have depends on where it is
		case field.Anonymous:
			d.fill(b, into, special...)
		case key == "" || key == "-" || slices.Contains(special, key):
		case v == nil && field.Tag.Get("default") == never:
			into.SetInt(policy.Never)
		case v == nil:
		case field.Tag.Get("uses") != "":
			into.SetString(d.template(v, strings.Fields(field.Tag.Get("uses"))))
		default:
			d.set(into.Addr().Interface(), v, field.Tag)
		}
	}
}

// set decodes an ordinary key by the type of its field.
func (d *decoder) set(into any, v *value, tag reflect.StructTag) {
	switch into := into.(type) {
	case *bool:
		*into = d.flag(v)
	case *int:
		most, _ := strconv.Atoi(tag.Get("max"))
		*into = d.count(v, cmp.Or(most, maxCount))
	case *time.Duration:
		*into = d.duration(v)
	case *policy.Tier:
		*into = d.tier(v)
	case *policy.StageID:
		*into = policy.StageID(d.resolve(d.stages, v))
	case *policy.Text:
		*into = d.text(v, scope{})
	case *policy.Roles:
		*into = d.allowedRoles(v)
	case *policy.Trigger:
		*into = oneOf(&d.reader, v, policy.OnLookup, policy.OnConfirmation, policy.OnVerification)
	case *string:
		if slices.Contains(noteKeys, v.Key) {
			*into = d.prose(v)
		} else {
			*into = d.plain(v)
		}
	case *[]string:
		read, example := d.plain, `["one", "another"]`
		if slices.Contains(noteKeys, v.Key) {
			read, example = d.str, `["12 CFR 41.91"]`
		}
		*into = nil
		for _, item := range d.list(v, maxItems, example) {
			*into = append(*into, read(item))
		}
	default:
		d.read(v, into) // a block of ordinary keys
	}
}
