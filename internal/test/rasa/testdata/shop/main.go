// The guide's shop, with its backend in Go.
package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"time"

	"shop/generated/guard"
)

type backend struct{}

func (backend) ByNumber(_ context.Context, number string) (guard.CustomerID, error) {
	if number != "+15550100" {
		return "", guard.ErrNotFound
	}
	return "c-1", nil
}

func (backend) ByIdentifier(_ context.Context, identifier string) (guard.CustomerID, error) {
	if identifier != "100200" {
		return "", guard.ErrNotFound
	}
	return "c-1", nil
}

func (backend) Profile(context.Context, guard.CustomerID) (guard.Profile, error) {
	return guard.Profile{FirstName: "Jordan", LastOrder: "a blue teapot"}, nil
}

func (backend) CheckPIN(_ context.Context, _ guard.CustomerID, answer guard.Secret) (bool, error) {
	return answer.Matches("2468"), nil
}

func (backend) AddressRecords(context.Context, guard.CustomerID) ([]guard.OnFile[guard.Address], error) {
	home := guard.Address{Street: "14 Wexley Row", Postcode: "BS1 4TR"}
	return []guard.OnFile[guard.Address]{{Record: home, Since: time.Now().AddDate(-1, 0, 0)}}, nil
}

func (backend) ResendOrder(_ context.Context, _ guard.Permit, _ guard.ResendOrderInput) (string, error) {
	return "R-1", nil
}

func main() {
	svc, err := guard.New(context.Background(), backend{}, guard.Options{Store: guard.NewMemoryStore(time.Now)})
	if err != nil {
		log.Fatal(err)
	}
	gate, err := svc.Handler(os.Getenv("DISCLOSURE_GATE_TOKEN"))
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/gate/", gate)
	log.Fatal(http.ListenAndServe(os.Args[1], nil))
}
