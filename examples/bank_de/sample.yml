# Eine erfundene Kundin.
reference_prefix: NT-
customers:
  k-0001:
    number: +4930231250
    identifier: 700800
    answers: {telefon_pin: 13579, tan: 246810}
    fields: {anrede: Frau Muster, kontomodell: Giro Plus, kontostand: 2418.27, kontostatus: aktiv}
    records:
      empfaenger:
        - {name: Max Beispiel, iban: DE02120300000000202051}
    actions:
      umsaetze: {returns: {buchungen: [900 Euro Miete, 54 Euro im Supermarkt]}}
