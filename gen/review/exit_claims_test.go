package review

import (
	"encoding/json"

	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
)

var exitProofs = []proof{
	exitEnds("exit-transfers", func(r talk.Reply) bool { return r.Transfer != nil }),
	exitEnds("exit-hangs-up", func(r talk.Reply) bool { return r.HangUp }),
	exitEnds("exit-continues", func(r talk.Reply) bool { return r.Transfer == nil && !r.HangUp }),
	eachExit("exit-fails", func(c *call, e *policy.Exit, row text) {
		if e.About != "" && byModel(c, e).Transfer != nil {
			said := c.event(talk.Event{Type: talk.EventTransferFailed}).Say
			c.shows(row, quotes(row, said[1].Text))
		}
	}),
	exitStarts("exit-by-model", byModel),
	exitStarts("exit-phrase", func(c *call, e *policy.Exit) talk.Reply { return c.say(append(e.Phrases, "hello")[0]) }),
	exitStarts("exit-key", func(c *call, e *policy.Exit) talk.Reply {
		if e.Key == "" {
			return talk.Reply{}
		}
		return c.event(talk.Event{Type: talk.EventKeys, Keys: e.Key})
	}),
	{"exit-after", eachEasy(func(tr *trial, a *action, s scene) {
		if turn := tr.play(tr.strongest(), s); done(turn) {
			var reply struct{ Exit struct{ Name string } }
			_ = json.Unmarshal([]byte(turn.Reply.Body), &reply)
			tr.shows(tr.section(a), reply.Exit.Name != "", quote(called("", reply.Exit.Name)))
		}
	})},
	{"no-emergency-line", func(tr *trial) {
		said := func(name string) string {
			c := tr.newCall()
			c.converse("")
			return wordsOf(byModel(c, &policy.Exit{Name: name}).Say)
		}
		tr.shows(tr.page.find(risksSection.anchor), said(policy.ExitEmergency) == said("no_such_exit"))
	}},
}

func byModel(c *call, e *policy.Exit) talk.Reply {
	return c.model(talk.ToolExit, map[string]any{"name": e.Name})
}

// eachExit tries a claim on each exit, in a new conversation.
func eachExit(id string, try func(c *call, e *policy.Exit, row text)) proof {
	return proof{id, func(tr *trial) {
		for _, e := range tr.Exits {
			c := tr.newCall()
			c.converse("")
			try(c, e, tr.row(exitsSection, "exit "+e.Name))
		}
	}}
}

func exitStarts(id string, start func(*call, *policy.Exit) talk.Reply) proof {
	return eachExit(id, func(c *call, e *policy.Exit, row text) {
		c.shows(row, quotes(row, wordsOf(start(c, e).Say)))
	})
}

// exitEnds holds the annex and the signed page to what follows an exit's line.
func exitEnds(id string, happened func(talk.Reply) bool) proof {
	return eachExit(id, func(c *call, e *policy.Exit, row text) {
		if e.About == "" {
			return
		}
		reply := byModel(c, e)
		var to []any
		if reply.Transfer != nil {
			to = append(to, destination(reply.Transfer.To))
		}
		for _, row := range []text{row, c.row(requiredSection, "exit "+e.Name)} {
			c.shows(row, happened(reply) && quotes(row, wordsOf(reply.Say)), to...)
		}
	})
}
