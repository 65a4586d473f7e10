package spec

import (
	"slices"
	"strings"

	"disclosegen/internal/prose"
	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/internal/finding"
)

// language returns "" if the tag cannot be read.
func (d *decoder) language(v *value) string {
	if v == nil {
		return "en"
	}
	tag := d.str(v)
	if tag != "" && !isLanguageTag(tag) {
		d.mismatch(v, `a language tag such as "en", "de" or "en-US"`)
		return ""
	}
	return tag
}

// isLanguageTag reports whether tag matches [a-z]{2,3}(-[A-Za-z0-9]{2,8})*.
func isLanguageTag(tag string) bool {
	const small = "abcdefghijklmnopqrstuvwxyz"
	subtags := strings.Split(tag, "-")
	return len(subtags[0]) <= 3 && strings.Trim(subtags[0], small) == "" &&
		!slices.ContainsFunc(subtags, func(subtag string) bool {
			return len(subtag) < 2 || len(subtag) > 8 || strings.Trim(subtag, small+strings.ToUpper(small)+"0123456789") != ""
		})
}

func (s *Spec) isEnglish() bool { return s.Language == "en" || strings.HasPrefix(s.Language, "en-") }

// builtinWords returns the words of a language, or false and the English ones.
func builtinWords(tag string) (Words, bool) {
	language, region, _ := strings.Cut(tag, "-")
	region = strings.ToUpper(region)
	switch language {
	case "de":
		return germanWords(region), true
	case "es":
		return spanishWords(region), true
	case "fr":
		return frenchWords(), true
	case "it":
		return italianWords(), true
	case "pt":
		return portugueseWords(), true
	}
	return englishWords(region), language == "en"
}

func englishWords(region string) Words {
	w := Words{
		Yes: "yes", No: "no", And: "and", None: "none", DecimalMark: ".", GroupMark: ",",
		Date:         "{day} {month} {year}",
		Months:       strings.Fields("January February March April May June July August September October November December"),
		OnFile:       "the one on file",
		Reference:    "The reference is {reference}.",
		AnythingElse: "Is there anything else I can help with?",
		Cancelled:    "All right, I won't go ahead with that.",
		StillThere:   "Are you still there?",
		CannotHelp:   "Sorry, that isn't something I can help with.",
		Resume:       "Shall we go back to what we were doing?",
		Goodbye:      "Thank you for calling. Goodbye.",
	}
	if region == "US" {
		w.Date = "{month} {day}, {year}"
	}
	return w
}

func germanWords(region string) Words {
	w := Words{
		Yes: "ja", No: "nein", And: "und", None: "keine", DecimalMark: ",", GroupMark: ".",
		Date:         "{day}. {month} {year}",
		Months:       strings.Fields("Januar Februar März April Mai Juni Juli August September Oktober November Dezember"),
		OnFile:       "wie hinterlegt",
		Reference:    "Die Referenz lautet {reference}.",
		AnythingElse: "Kann ich sonst noch etwas für Sie tun?",
		Cancelled:    "In Ordnung, ich führe das nicht aus.",
		StillThere:   "Sind Sie noch da?",
		CannotHelp:   "Dabei kann ich Ihnen leider nicht helfen.",
		Resume:       "Sollen wir mit Ihrem vorherigen Anliegen weitermachen?",
		Goodbye:      "Vielen Dank für Ihren Anruf. Auf Wiederhören.",
	}
	switch region {
	case "AT":
		w.Months[0] = "Jänner"
	case "CH", "LI":
		w.DecimalMark, w.GroupMark = ".", "’"
	}
	return w
}

func spanishWords(region string) Words {
	w := Words{
		Yes: "sí", No: "no", And: "y", None: "ninguno", DecimalMark: ",", GroupMark: ".",
		Date:         "{day} de {month} de {year}",
		Months:       strings.Fields("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"),
		OnFile:       "el dato registrado",
		Reference:    "La referencia es {reference}.",
		AnythingElse: "¿Puedo ayudarle en algo más?",
		Cancelled:    "De acuerdo, no lo haré.",
		StillThere:   "¿Sigue ahí?",
		CannotHelp:   "Lo siento, no puedo ayudarle con eso.",
		Resume:       "¿Volvemos a lo que estábamos haciendo?",
		Goodbye:      "Gracias por su llamada. Hasta luego.",
	}
	switch region {
	case "419", "DO", "GT", "HN", "MX", "NI", "PA", "PE", "PR", "SV", "US":
		w.DecimalMark, w.GroupMark = ".", ","
	}
	return w
}

func frenchWords() Words {
	return Words{
		Yes: "oui", No: "non", And: "et", None: "aucun", DecimalMark: ",", GroupMark: " ",
		Date:         "{day} {month} {year}",
		Months:       strings.Fields("janvier février mars avril mai juin juillet août septembre octobre novembre décembre"),
		OnFile:       "comme enregistré",
		Reference:    "La référence est {reference}.",
		AnythingElse: "Puis-je faire autre chose pour vous ?",
		Cancelled:    "Très bien, je ne donne pas suite.",
		StillThere:   "Êtes-vous toujours en ligne ?",
		CannotHelp:   "Je regrette, je ne peux pas vous aider sur ce point.",
		Resume:       "Voulez-vous reprendre votre demande précédente ?",
		Goodbye:      "Merci de votre appel. Au revoir.",
	}
}

func italianWords() Words {
	return Words{
		Yes: "sì", No: "no", And: "e", None: "nessuno", DecimalMark: ",", GroupMark: ".",
		Date:         "{day} {month} {year}",
		Months:       strings.Fields("gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre"),
		OnFile:       "il dato in archivio",
		Reference:    "Il riferimento è {reference}.",
		AnythingElse: "Posso esserle utile in altro?",
		Cancelled:    "Va bene, non procedo.",
		StillThere:   "È ancora in linea?",
		CannotHelp:   "Mi dispiace, per questo non posso essere d'aiuto.",
		Resume:       "Vuole riprendere la richiesta precedente?",
		Goodbye:      "Grazie per aver chiamato. Arrivederci.",
	}
}

func portugueseWords() Words {
	return Words{
		Yes: "sim", No: "não", And: "e", None: "nenhum", DecimalMark: ",", GroupMark: ".",
		Date:         "{day} de {month} de {year}",
		Months:       strings.Fields("janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"),
		OnFile:       "o que consta no sistema",
		Reference:    "A referência é {reference}.",
		AnythingElse: "Posso ajudar em mais alguma coisa?",
		Cancelled:    "Está bem, não vou prosseguir.",
		StillThere:   "Ainda está aí?",
		CannotHelp:   "Lamento, mas não posso ajudar com isso.",
		Resume:       "Quer voltar ao pedido anterior?",
		Goodbye:      "Agradecemos a sua chamada. Até breve.",
	}
}

func (d *decoder) readWords(v *value) {
	w, _ := builtinWords(d.spec.Language)
	b := d.block(v, wordKeys)
	for key, word := range map[string]*string{
		"yes": &w.Yes, "no": &w.No, "and": &w.And, "none": &w.None, "decimal_mark": &w.DecimalMark, onFile: &w.OnFile,
		"anything_else": &w.AnythingElse, "cancelled": &w.Cancelled, "still_there": &w.StillThere,
		"cannot_help": &w.CannotHelp, "resume": &w.Resume, "goodbye": &w.Goodbye,
	} {
		if b.has(key) {
			*word = d.plain(b.Member(key))
		}
	}
	if mark := b.Member("group_mark"); mark != nil {
		if w.GroupMark = d.prose(mark); strings.TrimSpace(w.GroupMark) != "" { // it may be a space, or nothing
			d.plain(mark)
		}
	}
	if b.has("date") {
		w.Date = d.template(b.Member("date"), "{day}", "{month}", "{year}")
	}
	if b.has(reference) {
		w.Reference = d.template(b.Member(reference), "{reference}")
	}
	if b.has("months") {
		w.Months = d.months(b.Member("months"))
	}
	if w.DecimalMark == w.GroupMark && w.DecimalMark != "" {
		d.report(ruleSchema, b.Pos, "words has %s as both decimal_mark and group_mark, so amounts would be misheard; write two different marks", finding.Quote(w.GroupMark))
	}
	d.spec.Words = w
}

// template reads a text that has each of the placeholders, given in
// alphabetical order, once.
func (d *decoder) template(v *value, placeholders ...string) string {
	segments := d.split(v)
	var found []string
	for _, segment := range segments {
		if segment.Placeholder != "" {
			found = append(found, "{"+segment.Placeholder+"}")
		}
	}
	if slices.Sort(found); segments != nil && !slices.Equal(found, placeholders) {
		d.report(ruleBadPlaceholder, v.Pos, "%s must use %s once, and no other placeholder", v.Path(), prose.And(placeholders))
	}
	return v.Text
}

func (d *decoder) months(v *value) []string {
	var months []string
	for _, item := range d.list(v, maxItems, `["January", "February", ...]`) {
		months = append(months, d.plain(item))
	}
	if v.Kind == cueload.List && len(months) != 12 {
		d.report(ruleSchema, v.Pos, "%s has %d entries; list all twelve, from January", v.Path(), len(months))
	}
	return months
}
