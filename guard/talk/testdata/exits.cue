handoff: to: "tel:+15550199"
fields: balance: say: "You have {balance} dollars in your account."
exits: {
	gas: {
		about: "The caller smells gas."
		phrases: ["smell gas"]
		say:  "Leave the house now. I'm putting you through."
		then: "transfer"
		to:   "tel:+15550111"

		transfer_failed: "Please hang up, and call the gas emergency line from outside."
	}
	spanish: {about: "The caller wants Spanish.", key: "9", say: "Un momento.", then: "transfer", to: "tel:+15550188"}
	advice: {about: "The caller cannot pay their debts.", say: "Free advice is at the end of your letter.", then: "continue"}
	outage: {about: "The caller rings about the outage.", say: "We know of it, and are working on it.", then: "hang_up"}
	support: {say: "A colleague will help you with that.", then: "transfer"}
	farewell: {say: "We are sorry to see you go. Goodbye.", then: "hang_up"}
}
actions: {
	stop_card: {about: "Stops a card.", protective: true, tier: "none", inputs: card: {record: "card", provenance: on_file: tier: "none"}}
	leave: {about: "Closes the account.", tier: "low", exit: "farewell", say: ok: "Your account is closed."}
	borrow: {
		about: "Asks for a loan."
		tier:  "low"
		inputs: {
			purpose: {values: ["car", "gambling"], ask: "What is it for?"}
			months: {type: "int", ask: "Over how many months?"}
		}
		when: harmful: {input: "purpose", is: "gambling", tier: "never", say: "I can't arrange that.", exit: "support"}
	}
}
