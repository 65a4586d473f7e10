responses:
  utter_ready:
    - text: Are you ready?
  utter_statement:
    - text: "This is for {session.project.default_account_label}."
