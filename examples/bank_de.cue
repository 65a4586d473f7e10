// A bank whose agent speaks German: saved and new payees, amount limits, and a
// code (TAN) that is good for one amount and one payee only.
package bankde

name:     "bankde"
service:  "Nordtor Bank"
language: "de"
currency: "EUR"

tiers: ["keine", "bestaetigt", "pin", "tan"]

stages: [
	{name: "erkannt", on: "lookup"},
	{name: "bestaetigt", on: "confirmation", tier: "bestaetigt", say: "Danke, {anrede}. Was kann ich für Sie tun?"},
	{name: "legitimiert", on: "verification", tier: "pin"},
]

_dynamischeVerknuepfung: ["Delegierte Verordnung (EU) 2018/389, Artikel 5"]
_empfaengerliste: ["Delegierte Verordnung (EU) 2018/389, Artikel 13"]

factors: {
	telefon_pin: {label: "Telefon-PIN", grants: "pin", digits: 5, ask: "Bitte geben Sie Ihre fünfstellige Telefon-PIN ein."}
	tan: {
		label:      "TAN"
		grants:     "tan"
		sent:       true
		per_action: true
		digits:     6
		ask:        "Ich habe Ihnen eine TAN für diesen Auftrag geschickt. Bitte prüfen Sie die Angaben in der Nachricht und geben Sie die TAN ein."
		why:        "Die TAN gilt für genau diesen Betrag und diesen Empfänger. Jede Änderung macht sie ungültig."
		cites:      _dynamischeVerknuepfung
	}
}

lockout: {attempts: 3, lasts: hours: 1}
idle: minutes: 5

fields: {
	anrede: {
		label:  "Name"
		about:  "Anrede und Nachname, etwa Frau Muster."
		speak:  "erkannt"
		memory: "bestaetigt"
		why:    "Die Rufnummer zeigt, welches Telefon anruft, nicht, wer es in der Hand hält."
	}
	kontomodell: {label: "Kontomodell", speak: "legitimiert", memory: "legitimiert"}
	kontostand: {label: "Kontostand", type: "money", speak: "legitimiert"}
	kontostatus: {label: "Kontostatus", values: ["aktiv", "gesperrt"], speak: "never"}
}

script: {
	greet:            "Guten Tag, hier ist die {service}. Was kann ich für Sie tun?"
	confirm:          "Guten Tag, hier ist die {service}. Spreche ich mit {anrede} oder mit jemand anderem?"
	repeat:           "Das habe ich leider nicht verstanden. Sind Sie {anrede} oder jemand anderes?"
	thanks:           "Danke für den Hinweis. Allgemeine Fragen beantworte ich gern."
	closed:           "Zu einem Konto kann ich in diesem Gespräch nichts sagen. Allgemeine Fragen beantworte ich gern."
	identify:         "Wie lautet Ihre Kundennummer?"
	retry:            "Das konnte ich leider nicht bestätigen."
	locked_out:       "Ich konnte Sie leider nicht legitimieren und kann in diesem Gespräch zu keinem Konto Auskunft geben."
	unavailable:      "Unsere Systeme sind gerade nicht erreichbar. Bitte versuchen Sie es später noch einmal."
	read_back:        "Soll ich das ausführen?"
	ok:               "Das ist erledigt."
	duplicate:        "Diesen Auftrag habe ich bereits ausgeführt und wiederhole ihn nicht."
	pending:          "Ich kann noch nicht sagen, ob der Auftrag ausgeführt wurde. Bitte fragen Sie später noch einmal nach."
	step_up_required: "Dafür ist zuerst eine Sicherheitsprüfung nötig."
	cooling_off:      "Diese Angaben sind noch zu neu. Bitte versuchen Sie es zu einem späteren Zeitpunkt."
	refused:          "Das ist in diesem Gespräch leider nicht möglich."
}

responses: kontomodell: {
	stage:     "legitimiert"
	text:      "Sie nutzen das Kontomodell {kontomodell}."
	otherwise: "Zum Kontomodell kann ich gerade nichts sagen."
}

records: empfaenger: {
	about: "Name und IBAN eines Zahlungsempfängers."
	parts: ["name", "iban"]
	match: ["iban"]
	on_file: "Ihren gespeicherten Empfänger"
	speak:   "legitimiert"
	label:   "{name}"
}

actions: {
	umsaetze: {
		label: "Umsätze hören"
		about: "Konto - die letzten Umsätze vorlesen."
		tier:  "pin"
		returns: buchungen: {label: "Buchungen", type: "list"}
		say: ok: "Ihre letzten Umsätze: {buchungen}."
	}
	ueberweisung: {
		label:        "Geld überweisen"
		about:        "Zahlung - Geld an einen Empfänger überweisen."
		tier:         "pin"
		irreversible: true
		once_per: hours: 1
		inputs: {
			betrag: {type: "money", min: 0.01, max: 25000.00, ask: "Wie viel Euro möchten Sie überweisen?"}
			empfaenger: {
				label:  "Empfänger"
				record: "empfaenger"
				ask:    "An wen? Bitte nennen Sie den Namen und die IBAN."
				provenance: {
					on_file: {
						tier:  "pin"
						why:   "Dieser Empfänger wurde mit einer TAN in die Liste aufgenommen."
						cites: _empfaengerliste
					}
					stated: {
						tier:  "tan"
						why:   "Ein neuer Empfänger braucht eine TAN, die an Betrag und Empfänger gebunden ist."
						cites: _dynamischeVerknuepfung
					}
				}
			}
			verwendungszweck: {optional: true, ask: "Möchten Sie einen Verwendungszweck angeben?"}
		}
		when: {
			hoher_betrag: {
				input: "betrag"
				above: 1000.00
				tier:  "tan"
				why:   "Über 1.000 Euro verlangt die Bank auch bei gespeicherten Empfängern eine TAN."
			}
			telefonlimit: {input: "betrag", above: 10000.00, tier: "never", why: "Höhere Beträge nimmt die Bank am Telefon nicht an."}
			gesperrt: {field: "kontostatus", is: "gesperrt", tier: "never"}
		}
		say: {
			read_back: "Ich überweise {betrag} an {empfaenger}. Verwendungszweck: {verwendungszweck}. Ist das richtig?"
			ok:        "Ich habe {betrag} überwiesen. Die Referenz lautet {reference}."
			duplicate: "Diese Überweisung habe ich bereits ausgeführt. Die Referenz lautet {reference}."
			pending:   "Ich kann noch nicht sagen, ob die Überweisung ausgeführt wurde. Bitte überweisen Sie nicht auf anderem Weg, sondern fragen Sie später noch einmal nach."
			refused:   "Diese Überweisung kann ich am Telefon leider nicht ausführen."
		}
		declines: {
			keine_deckung: "Für {betrag} reicht Ihr Guthaben leider nicht aus."
			tageslimit:    "Damit wäre Ihr Tageslimit überschritten."
		}
	}
	empfaenger_speichern: {
		label:        "einen Empfänger speichern"
		about:        "Zahlung - einen Empfänger in die Liste der vertrauenswürdigen Empfänger aufnehmen."
		tier:         "tan"
		irreversible: true
		why:          "Wer die Liste ändern könnte, könnte danach ohne TAN überweisen."
		cites:        _empfaengerliste
		inputs: empfaenger: {
			label:  "Empfänger"
			record: "empfaenger"
			ask:    "Bitte nennen Sie den Namen und die IBAN."
			provenance: stated: tier: "tan"
		}
		saves: ["empfaenger"]
		say: read_back: "Ich speichere {empfaenger} als vertrauenswürdigen Empfänger. Ist das richtig?"
	}
}
