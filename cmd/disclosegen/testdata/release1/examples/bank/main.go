// Command bank is a sample bank behind the package generated from bank.cue.
// With no arguments it plays three calls. "serve" serves the gate for the Rasa
// agent in the agent folder.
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
	switch {
	case len(args) == 0:
		return playCalls(ctx, os.Stdout)
	case args[0] == "serve":
		return serve(ctx, args[1:])
	}
	return errors.New("usage: bank [serve [-addr HOST:PORT] [-db FILE|URL]]")
}
