language:  "en-US"
time_zone: "America/Los_Angeles"
actions: {
	move_money: {
		about: "Moves money between accounts.", tier: "low"
		inputs: {
			source: {values: ["checking", "savings"], ask: "Which account should it leave?"}
			target: {values: ["checking", "savings"], ask: "And to which account?"}
			amount: {type: "money", ask: "How much?"}
		}
		say: ok: "I've moved {amount} from {source} to {target}."
	}
	stay: {
		about: "Books a room.", tier: "low"
		inputs: nights: {type: "int", ask: "How many nights?"}
		say: ok: "That's {nights} booked."
	}
	book: {
		about: "Books a visit.", tier: "low"
		inputs: {
			day: {type: "date", min: today: 0, ask: "Which day?"}
			time: {type: "time", min: "08:00", max: "21:00", ask: "At what time?"}
		}
		say: ok: "You're booked for {day} at {time}."
	}
}
