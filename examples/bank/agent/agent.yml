agent:
  id: northgate-bank
  language: en
  persona: You answer the phone for Northgate Bank. Be brief and friendly.

orchestrator:
  model_group: main_model

rules:
  - Never guess a fact about an account. Use a skill.
