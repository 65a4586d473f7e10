responses:
  utter_transfer:
    - text: "[transfers to {session.project.disclosure_transfer_to}]"
