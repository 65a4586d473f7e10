// Command backend is the sample clinic, on the api.go that oapi-codegen writes for it.
// Write that file here before running "go mod tidy".
//
// It leaves each empty list and map nil, as a Go programmer would.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/oapi-codegen/runtime/types"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	router := echo.New()
	RegisterHandlers(router, clinic{})
	log.Fatal(http.Serve(listener, router))
}

// answer reads the request into its generated type, which must hold all of it.
func answer[Request, Reply any](ctx echo.Context, handle func(Request) Reply) error {
	var request Request
	d := json.NewDecoder(ctx.Request().Body)
	d.DisallowUnknownFields()
	if err := d.Decode(&request); err != nil {
		return err
	}
	return ctx.JSON(http.StatusOK, handle(request))
}

type clinic struct{}

var (
	visit  = RecordVisit{Id: "v1", Day: types.Date{Time: time.Date(2030, time.February, 1, 0, 0, 0, 0, time.UTC)}, Status: "booked"}
	visits = map[string][]RecordVisit{"c2": {visit}}
)

func (clinic) Facts(ctx echo.Context) error {
	return answer(ctx, func(FactsRequest) FactsReply { return FactsReply{Fields: FactsReplyFields{OpenNow: new(true)}} })
}

func (clinic) ByNumber(ctx echo.Context) error {
	return answer(ctx, func(ByNumberRequest) ByNumberReply { return ByNumberReply{Customer: new("c1")} })
}

func (clinic) ByIdentifier(ctx echo.Context) error {
	return answer(ctx, func(r ByIdentifierRequest) (reply ByIdentifierReply) {
		if r.Identifier.Born.Year() == 1990 {
			reply.Customer = new("c1")
		}
		return reply
	})
}

func (clinic) Profile(ctx echo.Context) error {
	return answer(ctx, func(ProfileRequest) ProfileReply {
		return ProfileReply{Fields: ProfileReplyFields{FirstName: new("Sam")}}
	})
}

func (clinic) RecordsMobile(ctx echo.Context) error {
	return answer(ctx, func(RecordsMobileRequest) RecordsMobileReply {
		mobile := RecordsMobileReplyRecordsItem{Parts: RecordMobile{Value: "+15550100"}, Since: new(time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC))}
		return RecordsMobileReply{Records: []RecordsMobileReplyRecordsItem{mobile}}
	})
}

func (clinic) RecordsVisit(ctx echo.Context) error {
	return answer(ctx, func(r RecordsVisitRequest) (reply RecordsVisitReply) {
		for _, visit := range visits[r.Customer] {
			reply.Records = append(reply.Records, RecordsVisitReplyRecordsItem{Parts: visit})
		}
		return reply
	})
}

func (clinic) CheckQuestions(ctx echo.Context) error {
	return answer(ctx, func(r CheckQuestionsRequest) CheckQuestionsReply {
		return CheckQuestionsReply{Right: r.Answers.LastBill != nil && *r.Answers.LastBill == "42.50"}
	})
}

func (clinic) SendApproval(ctx echo.Context) error {
	return answer(ctx, func(SendApprovalRequest) map[string]any { return nil })
}

func (clinic) CheckApproval(ctx echo.Context) error {
	return answer(ctx, func(r CheckApprovalRequest) CheckApprovalReply {
		return CheckApprovalReply{Right: r.Answer == "246810"}
	})
}

func (clinic) Subjects(ctx echo.Context) error {
	return answer(ctx, func(SubjectsRequest) SubjectsReply {
		return SubjectsReply{Subjects: []SubjectsReplySubjectsItem{{Customer: "c2", Role: "parent", Label: "Alex"}}}
	})
}

func (clinic) ActionsList(ctx echo.Context) error {
	return answer(ctx, func(r ActionsListRequest) ActionsListReply {
		returns := ActionsListReplyReturns{Visits: visits[r.Customer]}
		if len(returns.Visits) > 0 {
			returns.Next = &returns.Visits[0]
		}
		return ActionsListReply{Returns: &returns}
	})
}

func (clinic) ActionsMove(ctx echo.Context) error {
	return answer(ctx, func(ActionsMoveRequest) ActionsMoveReply { return ActionsMoveReply{Reference: new("REF-1001")} })
}

func (clinic) Handoff(ctx echo.Context) error {
	return answer(ctx, func(HandoffRequest) map[string]any { return nil })
}
