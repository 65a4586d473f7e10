// A shop that knows its customers by e-mail address alone, so little may rest on that.
package retailer

name:     "retailer"
service:  "Fernleaf Goods"
language: "en-GB"

tiers: ["none", "known"]

stages: [{name: "known", on: "verification", tier: "known", say: "Thanks, {first_name}."}]

identifier: {
	type:   "email"
	grants: "known"
	why:    "The worst that a stranger can do is cancel an order, which the customer can place again."
}

fields: first_name: {speak: "known", memory: "known"}

script: {
	step_up_required: "Let me find your orders."
	identify:         "What e-mail address did you order with?"
	retry:            "Sorry, I can't find that address."
	locked_out:       "Sorry, I can't find that address either, so I can't help with an order on this call."
}

records: order: {
	parts: ["number", "item", "status"]
	match: ["number"]
	types: {number: "digits", status: values: ["pending", "shipped", "cancelled"]}
	speak: "known"
	label: "order {number} for {item}"
}

actions: {
	list_orders: {
		about: "Orders - read out the customer's recent orders."
		label: "hear their orders"
		tier:  "known"
		returns: orders: {record: "order", many: true}
		say: ok: "I have {orders}."
	}
	cancel_order: {
		about:        "Orders - cancel an order that has not been sent yet."
		label:        "cancel an order"
		tier:         "known"
		irreversible: true
		inputs: order: {record: "order", ask: "What is the order number?", provenance: on_file: tier: "known"}
		when: sent: {input: "order.status", not: "pending", tier: "never", say: "That order has already been sent, so I can't cancel it."}
		say: read_back: "I'll cancel {order}. Shall I go ahead?"
	}
}
