# The bank's policy, for OPA. Calls and records are in its in-memory data.
package bank

fold(text) := lower(replace(text, " ", ""))

call := data.calls[input.call]

customer := data.customers[call.customer]

known_card if fold(input.inputs.card) in customer.cards

address := customer.addresses[concat("|", [fold(input.inputs.address.line1), fold(input.inputs.address.postcode)])]

default result := "refused"

result := "step_up_required" if call.tier < 2

else := "ok" if input.action == "view_transactions"

else := "refused" if not known_card

else := "step_up_required" if {
	not address.since
	call.tier < 3
}

else := "cooling_off" if time.now_ns() - address.since < ((7 * 24) * 3600) * 1e9

else := "ok" if input.action == "reissue_card"
