package hear

import (
	"sync"
	"time"
)

const (
	deFillers    = `äh[m], öh[m], ehm, em, ah`
	deCourtesies = `bitte [schön|sehr], danke [schön|sehr|ihnen], dankeschön, (vielen|besten|herzlichen) dank, merci`
	deYes        = `ja, jawohl, jo, jep, jup, [ganz] genau, [das ist] [so] (richtig|korrekt), [das] stimmt [so]`
	deNo         = `nein, nee, ne, nö`
	deFarewells  = `tschüs[s], ciao, ade, [auf] (wiederhören|wiedersehen)`
	deApologies  = `entschuldigung, entschuldigen sie, verzeihung, [es] tut mir leid, sorry, leider`
	deWaits      = `[nur] [einen|ein|eine] [kleinen|kleine] (moment|augenblick|sekunde|minute) [mal|noch], (warte|warten sie) [mal] [kurz],
		ich (schaue|schau|gucke|guck|suche|überlege) [mal|gerade] [kurz|eben] [nach], ich muss [mal] [kurz|eben|erst] (nachsehen|nachschauen|suchen|überlegen),
		ich hole [kurz|eben] (sie|ihn|es|(die|meine) (karte|brille)|mein handy), mal (sehen|schauen)`
	deRelatives = `((seine|ihre) (frau|ehefrau|partnerin|freundin|tochter|mutter|schwester|betreuerin|nachbarin|enkelin|kollegin)|
		(sein|ihr) (mann|ehemann|partner|freund|sohn|vater|bruder|betreuer|nachbar|enkel|kollege))`
	deDisowning = `(ich bin|hier ist|hier spricht) [nur] ` + deRelatives + `, (ich bin|hier ist|hier spricht) (nicht $name|jemand (anders|anderes)),
		ich bin nicht (der (kunde|kontoinhaber)|die (kundin|kontoinhaberin))`
	deHuman = `(jemandem|einem [echten|richtigen] (menschen|mitarbeiter|berater)|einer [echten] (person|mitarbeiterin|beraterin))`
	deIt    = `(es|das|ihn|sie|den|die|(die|meine) (pin|nummer|geheimzahl|kundennummer)|(das|mein) (passwort|kennwort))`
	deUnits = `ein (zwei|zwo) drei vier fünf sechs sieben acht neun`
	deEnds  = `(e|er|en|em|es)`
)

var german = sync.OnceValue(func() *language {
	ordinals := &phrases[int]{}
	for stem, nth := range withTens(counted(1, `erst (zweit|zwot) dritt viert fünft sechst (siebt|siebent) acht neunt zehnt elft zwölft dreizehnt vierzehnt
		fünfzehnt sechzehnt siebzehnt achtzehnt neunzehnt`), `zwanzigst dreißigst`, deUnits, `UNITundTEN`).next {
		ordinals.define(stem+deEnds, nth.value)
	}
	l := &language{
		contractions: map[string]string{"wars": "war es", "bins": "bin es", "habs": "habe es", "hab": "habe", "gehts": "geht es"},

		meanings: newPhrases(map[Meaning]string{
			Yes: deYes + `, [sehr] gern[e], [na|aber] klar, natürlich, selbstverständlich, sicher, auf jeden fall, unbedingt, einverstanden, bestätigt, ich bestätige [das],
				(machen|tun) sie [bitte] das [so], mach das, machen wir [das] so, [das] passt [so], [das ist|geht] in ordnung, alles (richtig|korrekt), das wäre (gut|super|nett|toll|prima)`,
			No:      deNo,
			refusal: `auf (keinen|gar keinen) fall, (lieber|bitte|natürlich|sicher|doch) nicht, [das ist] (falsch|nicht (richtig|korrekt)), [das] stimmt [so] nicht, das (will|möchte) ich nicht`,
			DontKnow: `(ich weiß|weiß ich|weiß|(das|die|den) weiß ich) [` + deIt + `] [leider] [gerade|jetzt] [gar] nicht [mehr], [ich habe] keine ahnung, ich bin [mir] nicht sicher,
				[ich habe ` + deIt + `|[das|die|den] habe ich] [leider] vergessen, ich (erinnere mich nicht [mehr]|kann mich nicht erinnern), (ich habe ` + deIt + `|[das|die|den] habe ich) [gerade] nicht (zur hand|dabei|da),
				nächste frage, [das] (möchte|will) ich [lieber] nicht sagen`,
			Wait: deWaits,
			Repeat: `wie bitte, was, hä, (noch mal|nochmal|noch einmal), was haben sie gesagt, wie war das, wiederholen [sie] [das],
				(können|könnten) sie [das] [bitte] [noch mal|nochmal|noch einmal] (wiederholen|sagen), (ich habe (sie|das)|das habe ich) [leider] nicht verstanden`,
			Resend: `[ich habe] [noch] (keinen code|keine (sms|tan|nachricht)|nichts) (bekommen|erhalten), [es] (ist|kam) [noch] (nichts|kein code|keine sms) [an|angekommen|gekommen],
				(der code|die (sms|tan)) ist ([noch] nicht (angekommen|gekommen|da)|abgelaufen), (schicken|senden) sie [mir] [bitte] ((ihn|den code) [bitte] (noch mal|nochmal|noch einmal|erneut)|einen neuen code),
				[(können|könnten) sie] [mir] [ihn|den code] [bitte] (noch mal|nochmal|noch einmal|erneut) (schicken|senden), [einen] neuen code`,
			Cancel: `abbrechen, abbruch, (vergessen sie|vergiss) (es|das), (lassen sie|lassen wir|lass) (es|das) [sein], [das|es] hat sich erledigt, ich habe es mir anders überlegt`,
			Person: `[ich (möchte|will|würde)|(kann|könnte|möchte|will|würde) ich] [bitte|gern|gerne|lieber] (mit ` + deHuman + `|einen (mitarbeiter|menschen|berater)|jemanden) (sprechen|reden),
				verbinden sie mich [bitte] [mit ` + deHuman + `], [einen|ein] (mitarbeiter|berater|mensch), kundenservice`,
			Goodbye: deFarewells + `, das (war|wäre|ist) [dann] alles, das (war|wäre) es [schon|dann], (sonst|weiter) nichts, [einen] schönen (tag|abend) [noch]`,
			Skip:    `überspringen, (leer|frei) lassen, lassen sie (es|das) (leer|frei|weg), weglassen, kein[e|en|er|s] [davon], weder noch, nichts, keine angabe, (ohne|kein|keinen) verwendungszweck`,
			OnFile:  `[an] (die|das|den|meine) (übliche|hinterlegte|gespeicherte|bekannte)[n] [adresse|anschrift|nummer|konto], wie (immer|üblich|hinterlegt)`,
			All:     `alle [beide|karten], beide[s], beide karten, alles, den (ganzen|vollen|gesamten) betrag`,

			okay:     `ok, okay, o k, gut, alles klar, prima, super, perfekt`,
			apology:  deApologies,
			filler:   deFillers + `, oh, ach, also, na, nun`,
			musing:   `hm[m], hmmm, na ja, naja, tja`,
			courtesy: deCourtesies + `, dann, kein problem, für (ihre|die) hilfe`,
		}),
		identities: newPhrases(map[Meaning]string{
			Yes: deYes + `, [$name|selbst] am (apparat|telefon), [das|der|die] bin ich [selbst], ich bin (es|$name), hier [ist|spricht] $name, $name hier, mein name ist $name, sie sprechen mit $name`,
			No: deNo + `, ` + deDisowning + `, [mit] jemand[em] (anders|anderes|anderem), [das|der|die] bin ich nicht, ich bin es nicht, ` + deRelatives + `,
				das ist (mein (mann|vater|sohn|bruder)|meine (frau|mutter|tochter|schwester)), [sie sind] falsch verbunden, sie haben sich verwählt, (er|sie|der|die|$name) ist [gerade] nicht (da|zu hause)`,
			apology:  deApologies,
			filler:   deFillers + `, oh, also`,
			courtesy: `hallo, guten (tag|morgen|abend), grüß gott, grüezi, danke`,
		}),
		farewells:  newSet(deFarewells),
		disowning:  newSet(deDisowning),
		afterClaim: newSet(`am (apparat|telefon), hier, und ich, aber, moment`),
		titles:     newSet(`herr, frau, dr, prof`),

		fillers:       newSet(deFillers),
		asides:        newSet(deFillers, `hm[m], oh, ja, ok, okay, gut, also, so, ach, klar, genau, gern[e], natürlich, hallo, guten tag, bitte, danke`),
		leads:         newSet(`[ich glaube] (das|es|er|sie|der|die) (ist|war|sind|waren|wäre|wären|lautet), ist, lautet, (da|hier) steht, ich habe (ihn|sie|es), wie [schon] gesagt`),
		tails:         newSet(deFillers, deCourtesies, `glaube ich, geboren, überweisen, (stimmt das|ist das richtig), richtig, ok, okay, genau`),
		waits:         newSet(deWaits),
		corrections:   newSet(`nein, nee, ne, entschuldigung, verzeihung, sorry, pardon, ich (meine|meinte), korrektur, quatsch, falsch, (noch mal|nochmal) [von vorn|von vorne]`),
		negations:     newSet(`nein, nee, nicht, kein[e|en|er|s], nie, weder, außer, ohne, andere[n|r|s], aber, statt`),
		conjunctions:  newSet(`[ach] und, außerdem, übrigens`),
		clauseOpeners: newSet(`ich, (können|könnten) sie, kann ich, mein[e], wann, wie, was`),
		doubts:        newSet(`nein, nee, entschuldigung, falsch[e|en], fehler, vertan, versprochen, meinte, oder, vielleicht, sicher, alte[n], abgelaufen, rest, dann, ziffer[n], stimmt nicht`),

		digitLeads: newSet(`der, die, das, mein[e], es, hier, da, ist, sind, war, steht, lautet, ich, habe, bekommen, kam, gerade, jetzt, sms, in, auf, von, ihnen, code, pin, tan, nummer, karte`, `[der|die|mein|meine] [(vier|sechs|acht)stellige[r]|(4|6|8) stellige[r]] (code|pin|tan|nummer|geheimzahl|kundennummer|kartennummer|kontonummer),
			die letzten (3|4|drei|vier) (sind|ziffern|stellen|zahlen), sind, lauten, [die] [karte] [mit [der|den]] (endung|endziffern), [die|sie|die karte] endet (auf|mit), die`),
		codeLeads:   newSet(`[der|die|das|mein|meine] (code|postleitzahl|referenz|kennzeichen|buchungsnummer|buchungscode)`),
		emailLeads:  newSet(`(die|meine) [neue] (email|e mail|e-mail|mail|adresse|mailadresse|e-mail-adresse) [adresse]`),
		dateLeads:   newSet(`[mein|das] (geburtsdatum|geburtstag|datum), [ich bin] geboren, ich bin, am, zum`),
		amountLeads: newSet(`der betrag, ich (möchte|will) [gern|gerne], (überweisen|machen) sie, nur`),
		numberLeads: newSet(`die (zahl|nummer), ich (möchte|will|brauche), nur`),
		choiceLeads: newSet(`der, die, das, den, mein[e|en], ich (nehme|möchte|will), nehmen (sie|wir), am, vom, [karte] mit [der] endung`),

		small: withTens(counted(0, `null eins (zwei|zwo) drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn`),
			`zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig`, deUnits, `UNITundTEN`),
		ordinals:       ordinals,
		scales:         newPhrases(map[int]string{100: `hundert`, 1000: `tausend`, 1_000_000: `million[en]`}),
		repeats:        newPhrases(map[int]string{2: `doppel, (zweimal|zwei mal) [die]`, 3: `(dreimal|drei mal) [die]`, 4: `(viermal|vier mal) [die]`}),
		and:            newSet(`und`),
		articles:       newSet(`ein[e|en]`),
		ordinalEndings: newSet(`[s]t` + deEnds),
		bareScales:     true,

		notation:   commaNotation,
		point:      newSet(`komma`),
		half:       newSet(`[und] einhalb`),
		currencies: newSet(`€, $, £, euro[s], eur, franken, chf, dollar, pfund`),
		cents:      newSet(`cent[s], rappen`),

		months:       counted(1, `(jan[uar]|jänner) (feb[ruar]|feber) märz apr[il] mai (juni|juno) (juli|julei) aug[ust] sep[t|tember] okt[ober] nov[ember] dez[ember]`),
		relativeDays: counted(0, `heute morgen übermorgen`),
		weekdays:     counted(time.Sunday, `sonntag montag dienstag mittwoch donnerstag freitag (samstag|sonnabend)`),
		dateGlue:     newSet(`der, den, dem`),

		alphabet: initials(natoAlphabet + `, anton, berta, cäsar, dora, emil, friedrich, gustav, heinrich, ida, julius, kaufmann, konrad, ludwig, martha, nordpol,
			otto, paula, quelle, richard, samuel, siegfried, theodor, ulrich, viktor, wilhelm, xanthippe, xaver, zacharias, zeppelin`),
		emailMarks: newPhrases(map[string]string{"@": `@, at, ät[t], klammeraffe`, ".": `punkt, dot`, "_": `unterstrich`, "-": `minus, bindestrich`, "+": `plus`}),
		asIn:       newSet(`wie`),
		notCode:    newSet(`o k`),

		determiners:  newSet(`der, die, das, den, dem, mein[e|en], ihr[e|en]`),
		prepositions: newSet(`am, um, an, in, im, auf, mit, von, vom, für, zu, endung`),
		choiceNouns:  newSet(`option, karte, konto, termin, adresse`),
		numbering:    newSet(`nummer, option`),
		self:         newSet(`[es geht um|es ist für|für|um] mich [selbst|selber], ich [selbst|selber]`),
		middleOne:    newSet(`mittler` + deEnds),
		lastOne:      newSet(`letzt` + deEnds),

		homophones: newSet(`ein[e], oh, nul, sex, fier, fünnef, doppel, zweimal, dreimal, viermal, mal, zett, jot, vau, ypsilon`),
		runGlue:    newSet(`und, die, strich, punkt, komma, wie`),
		harmless:   newSet(`(zum ersten|das erste) mal, sms`),
		secretNames: newPhrases(map[bool]string{
			true: `pin, tan, code, geheimzahl, geheimnummer, passwort, kennwort, prüfziffer, prüfnummer, (pin|sms|sicherheits|bestätigungs|zugangs|einmal)code, pinnummer, (sms|m|push)tan`,
		}),
		copulas:     newSet(`ist, war, lautet, heißt, wäre`),
		secretLinks: newSet(`nummer, die, der, auf, glaube ich, doch, jetzt, nicht`),
	}
	return l.joinsNumbers("und", "ein", "einhalb")
})
