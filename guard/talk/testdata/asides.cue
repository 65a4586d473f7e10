handoff: to: "tel:+15550199"
