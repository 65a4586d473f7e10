// Command bank is a sample bank behind the package generated from bank.cue.
// "bank serve" serves the gate for the Rasa agent in the agent folder.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bank:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || args[0] != "serve" {
		return errors.New("usage: bank serve [-addr HOST:PORT] [-db FILE|URL]; disclosegen play plays calls")
	}
	return serve(ctx, args[1:])
}
