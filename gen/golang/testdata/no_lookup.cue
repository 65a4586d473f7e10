// No lookup stage, no fields and no records.
name:    "plain"
service: "Sample Utilities"
tiers: ["none", "known"]
stages: [{name: "known", on: "verification", tier: "known"}]
factors: pin: {grants: "known", digits: 4, ask: "Please enter your PIN."}
actions: report_fault: {about: "Report a fault.", tier: "known"}
