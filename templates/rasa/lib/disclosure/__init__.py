"""The Rasa side of a disclosure spec: a client of the gate, which decides everything."""
