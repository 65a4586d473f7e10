// Three verification stages, and no actions.
name:    "ladder"
service: "Sample Pensions"
tiers: ["none", "one", "two", "three"]
stages: [
	{name: "first", on: "verification", tier: "one"},
	{name: "second", on: "verification", tier: "two", say: "This call is recorded."},
	{name: "third", on: "verification", tier: "three"},
]
factors: {
	birthday: {grants: "one", ask: "What is your date of birth?"}
	pin: {grants: "two", needs: "one", ask: "What is your PIN?"}
	code: {grants: "three", sent: true, ask: "What is the code?"}
}
fields: {
	scheme: {speak: "first", memory: "first"}
	retires: {type: "date", speak: "second"}
	pot: {type: "decimal", speak: "third"}
}
