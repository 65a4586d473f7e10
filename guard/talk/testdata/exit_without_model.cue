handoff: to: "tel:+15550199"
exits: advice: {phrases: ["in debt"], say: "Free advice is at the end of your letter.", then: "continue"}
actions: stop_card: {about: "Stops a card.", protective: true, tier: "none", inputs: card: {record: "card", provenance: on_file: tier: "none"}}
