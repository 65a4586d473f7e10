package main

import _ "disclosegen/cmd/disclosegen/internal/headstart" // Its init does the work.
