// Spanish is heard by its data file alone.
package bank

name:      "bank"
service:   "Banco de Ejemplo"
language:  "es-ES"
time_zone: "Europe/Madrid"
tiers: ["none", "low", "medium"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation", tier: "low", say: "Gracias, {customer_name}. ¿En qué puedo ayudarle?"},
	{name: "verified", on: "verification", tier: "medium"},
]
factors: pin: {grants: "medium", digits: 4, ask: "¿Cuál es su PIN?"}
fields: customer_name: {speak: "matched", memory: "confirmed"}
script: {
	greet:            "Buenos días, le atiende {service}. ¿En qué puedo ayudarle?"
	confirm:          "Buenos días, le atiende {service}. ¿Hablo con {customer_name} o con otra persona?"
	repeat:           "Perdone, no le he entendido. ¿Es usted {customer_name} u otra persona?"
	thanks:           "Gracias por decírmelo."
	closed:           "No puedo hablar de ninguna cuenta en esta llamada."
	identify:         "¿Cuál es su número de cliente?"
	retry:            "No he podido comprobarlo."
	locked_out:       "No he podido verificar su identidad."
	unavailable:      "Nuestros sistemas no están disponibles ahora."
	read_back:        "¿Quiere que lo haga?"
	ok:               "Ya está hecho."
	duplicate:        "Eso ya lo he hecho."
	pending:          "Todavía no sé si se ha hecho."
	step_up_required: "Antes necesito hacer una comprobación de seguridad."
	cooling_off:      "Esos datos son demasiado recientes."
	refused:          "No puedo hacer eso en esta llamada."
}
actions: pay: {
	about:        "Pays a bill."
	tier:         "medium"
	irreversible: true
	inputs: {
		amount: {type: "money", max: 5000, ask: "¿Cuánto quiere pagar?"}
		day: {type: "date", ask: "¿Qué día?"}
		hour: {type: "time", ask: "¿A qué hora?"}
	}
	say: read_back: "Voy a pagar {amount} el {day}, a las {hour}. ¿Quiere que lo haga?"
}
