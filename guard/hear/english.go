package hear

import (
	"sync"
	"time"
)

const (
	enFillers    = `um[m], uh[h], uhm, er[r], erm, ah, eh`
	enCourtesies = `please, thanks [a lot|very much|so much], thank you [very much|so much|kindly], many thanks, cheers, sir, madam, mate, love`
	enYes        = `yes, yeah, yep, yup, yea, aye, correct, that is (right|correct)`
	enNo         = `no, nope, nah`
	enFarewells  = `bye [bye|now|for now], goodbye, good bye`
	enApologies  = `[i am] [so|very] sorry, excuse me, i am afraid, apologies`
	enWaits      = `wait, (hang|hold) on, hold the line, bear with me, [wait|hang on|hold on|give me|just|just give me] (a|one|1) (sec|second|moment|minute|mo|tick),
		(let me|i will|i need to|i have to) [just] [go and] (see|think|think about it|check|look|have a look|(find|get|grab|check) (it|that|(my|the) (card|phone|glasses|code|wallet|purse|letter))),
		i am [just] (looking|checking|looking for it|getting it|finding it), (can|could) you (wait|hold on|hang on) [a (second|moment|minute)]`
	enRelatives = `(wife|husband|partner|spouse|son|daughter|mother|mum|mom|father|dad|brother|sister|carer|caregiver|friend|girlfriend|boyfriend|
		grandson|granddaughter|neighbour|neighbor|assistant|colleague|flatmate|roommate|nephew|niece)`
	enDisowning = `(this is|it is|i am|you are (speaking|talking) (to|with)) [actually|just] (his|her) ` + enRelatives + `,
		(i am|this is) [actually] not ($name|the (customer|account holder|cardholder|card holder)), i am not (him|her),
		(this is|i am) (someone|somebody) else`
	enHuman = `(someone|somebody|(a|an) [real|actual|live] (person|human|human being|agent|operator|advisor|adviser|representative|manager))`
	enMay   = `(can i|could i|may i|i want to|i need to|i would like to|i would rather|let me)`
	// enCarriers are words that say nothing about a value, in whatever order they come before it.
	enCarriers = `my, your, it, that, this, there, here, is, was, are, (will|would|should|must) be, i, we, have, got, you, sent, gave, texted, me, us, let, see, just, now,
		what, has, had, comes, arrived, received, get, given, written, down, came, come, through, as, says, saying, reads, shows, showing, looks like, seems to be, think, believe, reckon, found, and, yes, course,
		on, in, from, the (text|message|letter|screen|phone|card|statement|email|bill), text, message, letter, screen, phone, statement, bill`
	enUnits = `one two three four five six seven eight nine`
	enNths  = `first second third fourth fifth sixth seventh eighth ninth`
	enCount = `(3|4|5|6|8|three|four|five|six|eight)`
)

var english = sync.OnceValue(func() *language {
	ordinals := withTens(counted(1, enNths+` tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth`),
		`twentieth thirtieth`, ``, ``)
	for i, ten := range []string{"twenty ", "thirty "} {
		for name, unit := range counted(1, enNths).next {
			ordinals.define(ten+name, 20+10*i+unit.value)
		}
	}
	l := &language{
		contractions: map[string]string{
			"its": "it is", "thats": "that is", "whats": "what is", "hes": "he is", "shes": "she is", "theres": "there is", "heres": "here is",
			"im": "i am", "ive": "i have", "id": "i would", "ill": "i will", "youre": "you are", "youve": "you have", "lets": "let us",
			"thatd": "that would", "thatll": "that will", "itll": "it will", "dont": "do not", "didnt": "did not", "doesnt": "does not",
			"cant": "can not", "cannot": "can not", "couldnt": "could not", "isnt": "is not", "hasnt": "has not", "havent": "have not",
			"wasnt": "was not", "wanna": "want to", "nothings": "nothing has", "numbers": "number is", "postcodes": "postcode is", "codes": "code is",
			"pins": "pin is", "emails": "email is", "birthdays": "birthday is",
		},

		meanings: newPhrases(map[Meaning]string{
			Yes: enYes + `, i [have] [just|already] said yes [already|twice], sure [thing], absolutely, definitely, certainly, of course, exactly, indeed, affirmative, confirm[ed], i (confirm|agree|approve),
				go ([right|straight] ahead|on|for it) [then], carry on, crack on, make it so, you got it, you bet, that is (it exactly|exactly (it|right)|spot on), go ahead (with|and do) (it|that), that is the one, yes that one, that is what i want, [let us] do (it|that), please do, proceed, you (can|may) (go ahead|proceed),
				[that|it] (sounds|looks|seems) (good|great|right|fine|perfect|correct|lovely|about right) [to me], (i am|we are) [quite|very] happy [with (it|that)], i would (like|love) that, i (do|am sure), please do (it|that|so),
				(that is|it is|everything is|[that is|it is|everything is] (all|[all] (absolutely|exactly|perfectly|quite|totally|completely|just))) (correct|fine|good|great|perfect|lovely|brilliant),
				(that is|it is|everything is) (absolutely|exactly|perfectly|quite|totally|just) right, (let us|you can) (go ahead|go for it|do (it|that)), get it done, that (will do|suits me) [nicely], it is (right|correct), (that|it) is all (correct|fine|good), that is (fine|great|perfect|good), all correct, spot on,
				that (would|will) be (great|good|fine|lovely|perfect), that works [for me], fine by me, by all means`,
			echo: `it is, i am, i would`,
			No:   enNo,
			refusal: `no way, not really, (absolutely|definitely|certainly|of course) not, [please] do not [do (it|that)|go ahead], negative,
				[that is|it is] (wrong|incorrect|not (right|correct)), i (do not think so|would rather not|would rather you did not), no i do not, [no] it is not,
				i do not want (it|that|to)`,
			DontKnow: `[i] [really] (do not|can not) (know|remember|recall) [it|that|what it is|(my|the) (pin|password|passphrase|number|customer number)], dunno, i dunno,
				([i have|i] (forgot|forgotten)|i forget) [it|that|what it is|(my|the) (pin|password|passphrase|number|customer number)],
				[i have|i have got] no (idea|clue), i have not [got] a clue, [i am] not sure, i (do not have|have not got) (it|that) [with me|on me|to hand|handy|here],
				i (do not have|[have] never (had|set up)) (one|a (pin|password|passphrase)), i have not got a (pin|password|passphrase),
				i can not (get|receive) (texts|messages|emails),
				[i will] pass [on that|on that one], next question, ask me (another [one|question]|something else), i would (rather|prefer) not [to] (say|answer)`,
			Wait: enWaits,
			Repeat: `pardon [me], i beg your pardon, what, huh, come again, what (was that|did you say) [again], one more time, once more,
				[(can|could|would) you [please]] (repeat [that|it|the question]|say (that|it) (again|one more time)|say again),
				i (did not|could not) [quite] (hear|catch|understand) [that|you], i missed that`,
			Resend: `[i] [still] (did not|never|have not) (get|got|receive|received|had) (a|the|any) (code|text|message|sms), i (did not|never|have not) (receive|received) (it|one|anything),
				i (did not get|never got) (one|anything), i [still] have not (got|had) (one|anything), still nothing, nothing yet, (nothing|no (code|text)) [has] (came|come|arrived) [through] [yet], (it|the (code|text)) (has not|did not|never) (come|came|arrive|arrived) [through] [yet],
				[(can|could|would) you [please]] (resend [it|that|the code]|send (it|that|the code) again|(send|text) [me] (another|a new) code|send [me] another [one]), the code [has] expired`,
			Cancel: `never mind, nevermind, cancel [that], forget (it|that|about it), scrap that, do not (bother|worry about it), i [have] changed my mind, (it|that) does not matter`,
			Person: `[` + enMay + ` [just|please]] (speak|talk) (to|with) ` + enHuman + `, (i want|i need|get me|give me) ` + enHuman + `,
				[(can|could) you] (put me through|transfer me|connect me) [to ` + enHuman + `], [a] [real] (person|human), agent, operator, representative, customer service`,
			Goodbye: enFarewells + `, [i think] that (is|was|will be) (all|everything) [for (now|today)|i (need|needed)], that is it for (now|today),
				nothing (else|more), i am [all] (done|finished), i am all set, have a (good|nice|great|lovely) (day|evening|one), take care`,
			Skip:   `skip [it|that|this], [just] leave (it|that) (blank|empty|out), blank, (none|neither) [of (them|those|these)], nothing, not applicable, no (reference|note|message), there is not one`,
			OnFile: `[[just] use|[send it] to|just] (the|my) (usual|regular) [one|address|number|account], [use|[send it] to] (the|my) (one|address|number) [that] [you have [got]] on (file|record), [the] same as (usual|always)`,
			All: `all [of them|of those], both [of them|of those|cards], every one [of them], each of them, the lot,
				all of it, everything, in full, the (whole|full) (lot|thing|amount|balance)`,

			okay:     `ok, okay, o k, okey doke[y], alright, all right, fine, great, perfect, lovely, brilliant, excellent, wonderful, fantastic, super, smashing, cool, awesome, [very] good, righto`,
			apology:  enApologies,
			filler:   enFillers + `, oh, well, so, actually`,
			opener:   `right`,
			enough:   `that is it`,
			musing:   `hm[m], hmmm, mm[m], gosh, oh dear, god, honestly, to be honest`,
			courtesy: enCourtesies + `, if you (would|could|do not mind), then, no (problem|worries), for your help`,
			Unknown: `uh (oh|uh), oh well, oh please, (that|it) is all right, please (correct|confirm), correct please,
				no [real] (agent|operator|representative|person|human|customer service|cancel|skip|blank|resend)`,
		}),
		identities: newPhrases(map[Meaning]string{
			Yes: enYes + `, i [just|already] said yes, speaking, (it is|that is|this is) (me|$name) [speaking|here], this is (he|she|him|her), $name (speaking|here), i am [$name], it is, you are,
				you are (speaking|talking) (to|with) ($name|him|her), you [have] got (him|her|me), my name is $name, that would be me, indeed`,
			No: enNo + `, ` + enDisowning + `, [it is] (someone|somebody) else, [it is|that is] not (me|$name), i am not, it is not, you are not, (his|her) ` + enRelatives + `,
				(that is|he is|she is|$name is) my ` + enRelatives + `, [you have [got] the|this is the] wrong (number|person), (he|she|$name) is (not (here|in|home|available)|out)`,
			apology:  enApologies,
			filler:   enFillers + `, oh, well, actually`,
			Unknown:  `(i am|it is) not ((his|her) ` + enRelatives + `|(someone|somebody) else)`,
			courtesy: `hi, hello, good (morning|afternoon|evening), thanks, thank you`,
		}),
		verbs:       newSet(`add, block, book, cancel, change, close, freeze, mail, move, order, pay, place, post, remove, renew, replace, save, send, ship, stop, take, transfer, update`),
		verbObjects: []string{"it", "that", "them"},
		farewells:   newSet(enFarewells),
		disowning:   newSet(enDisowning),
		afterClaim:  newSet(`speaking, calling, here, actually, and i, but, by the way, (hang|hold) on`),
		titles:      newSet(`mr, mrs, ms, miss, mx, dr, prof`),

		fillers: newSet(enFillers),
		asides:  newSet(enFillers, `hm[m], yes, yeah, yep, ok, okay, alright, all right, right, fine, sure, of course, so, well, hi, hello, good (morning|afternoon|evening), please, thanks, thank you`),
		leads:   newSet(`[i think|i believe] (it|that) (is|was|says|reads|should be|would be|will be), is, i (have|got|have got) it, here (it is|we go|you go), got it, [as|like] i [have] [just|already] (said|told you)`),
		tails: newSet(enFillers, enCourtesies, `i (think|believe|reckon), here, there, even, exactly, apparently, i (hope|guess|suppose), [that is what|at least] (it|the (text|message|letter)) (says|said), that is [what i (have|have got|got)|the one|all],
			(should|will|would|ought to) (do [it]|be it|cover it), (is|was) (it|the (card|one|amount|date)), on (here|there|it|the (text|screen|letter|card)), if (that is (ok|okay|all right)|you (would|could|can)), there you go, (would|will) be (great|good|fine), will do, is (the|my) (code|number|pin), got (it|that), is that (right|correct|ok|okay), did you get that, that is it, ok, okay, yeah, right`),
		waits:         newSet(enWaits),
		corrections:   newSet(`no, nope, [i am] sorry, i (mean|meant), actually, correction, [or] rather, oops, (scratch|make) that, my mistake, [let me] start (again|over)`),
		negations:     newSet(`no, not, never, neither, nor, none, except, without, other, but, instead, non`),
		conjunctions:  newSet(`[oh] and [also], also, by the way`),
		clauseOpeners: newSet(`i, (can|could|would) (you|i), my, what, when, how, please`),
		doubts:        newSet(`no, sorry, wrong, mistake, mean[t], or, maybe, guess, sure, old, expired, backwards, misread, rest, then, digit[s], letter[s], ignore, again, that is not, it is not`),

		digitLeads: newSet(enCarriers, `the, number, code, pin, passcode, reference, id, customer, account, membership, member, patient, policy, order, mobile, zip,
			security, verification, card, debit, credit, visa, mastercard, amex, last, digits, ending, ends, with`, `[the|my] [`+enCount+` digit] [verification|security|customer|account|card|reference|one time] (code|pin|pin number|number|passcode) [i (got|have|received)],
			[the] last `+enCount+` (is|are|digits|number is), [the] digits, are, the (text|message) says, says, on, i (got|have got),
			[the one|[the|my] [debit|credit] card|[the|my] (visa|mastercard)] [that|it] (ending|ends) [in|with]`),
		codeLeads:   newSet(`[the|my] (postcode|post code|postal code|zip code|zip|code|reference|reference number|booking reference)`),
		emailLeads:  newSet(`(the|my) [new] (email|e mail|e-mail|address) [address], send it to`),
		dateLeads:   newSet(enCarriers, `born, birth, date, of birth, dob, i would like, i want, let us (say|do|try), shall we say`, `[my|the] (date of birth|birthday|birth date|date), [i was] born [on], on, make it, how about, for`),
		amountLeads: newSet(enCarriers, `the, amount, payment, total, pay, send, transfer, put, do, say, make, only, (like|want|need|going) to, would like, i will, can, could`, `(the|my) [last] (amount|payment), [let us] make it, just, exactly, [i (want|need|would like) to|(can|could) (i|you)] (send|pay|transfer), i (paid|want|would like), let us (say|do)`),
		numberLeads: newSet(`the number, make it, just, exactly, i (want|need|would like), there (are|is)`),
		choiceLeads: newSet(`the, my, i (want|would like|will take|will have), [let us|i will] (go with|go for|take|use|do), (the|that) one (on|at|in|for|from|with), [the one|card] [that] (ending|ends) [in|with]`),

		small: withTens(counted(0, `(zero|nought) `+enUnits+` ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen`),
			`twenty thirty forty fifty sixty seventy eighty ninety`, enUnits, `TEN UNIT`),
		ordinals:       ordinals,
		scales:         newPhrases(map[int]string{100: `hundred`, 1000: `thousand`, 1_000_000: `million`}),
		repeats:        counted(2, `double (triple|treble) quadruple`),
		oh:             newSet(`oh, o`),
		and:            newSet(`and`),
		articles:       newSet(`a`),
		ordinalEndings: newSet(`st, nd, rd, th`),

		notation:   pointNotation,
		point:      newSet(`point`),
		half:       newSet(`and a half`),
		thousands:  newSet(`grand, k`),
		currencies: newSet(`£, $, €, pound[s], quid, dollar[s], buck[s], euro[s], gbp, usd, eur`),
		cents:      newSet(`pence, penny, p, cent[s]`),

		months:       counted(1, `jan[uary] feb[ruary] mar[ch] apr[il] may jun[e] jul[y] aug[ust] sep[t|tember] oct[ober] nov[ember] dec[ember]`),
		relativeDays: newPhrases(map[int]string{0: `today`, 1: `tomorrow`, 2: `[the] day after tomorrow`}),
		weekdays:     counted(time.Sunday, `sunday monday tuesday wednesday thursday friday saturday`),
		dateGlue:     newSet(`the, of, in`),
		monthFirst:   true,

		alphabet:   initials(natoAlphabet + `, zed`),
		emailMarks: newPhrases(map[string]string{"@": `@, at [sign]`, ".": `dot, period, full stop`, "_": `underscore`, "-": `dash, hyphen`, "+": `plus`}),
		asIn:       newSet(`for, as in, like`),
		notCode:    newSet(`double u, o k`),

		determiners:  newSet(`the, my, your, that`),
		prepositions: newSet(`at, on, in, to, for, from, of, with, a, it, is, ending`),
		choiceNouns:  newSet(`one, option, card, account, appointment, address`),
		numbering:    newSet(`number, option`),
		self:         newSet(`[it is|this is] [just] [for|about] (me|myself), [it is] (mine|my own)`),
		middleOne:    newSet(`middle`),
		lastOne:      newSet(`last, final`),

		homophones: newSet(`oh, to, too, for, fore, won, ate, tree, free, sex, sicks, nein, niner, fife, nil, naught, double, triple, treble, quadruple, trouble,
			ones, twos, threes, fours, fives, sixes, sevens, eights, nines, zero[e]s,
			bee, see, cee, dee, eff, gee, aitch, jay, kay, el, em, en, pee, ess, tee, vee, ex, zee`),
		runGlue: newSet(`and, of, the, dash, point, dot, slash`),
		harmless: newSet(`(which|this|that|the|no|another|any|every|new|old|other|usual|same|right|wrong|last|good|get|got|have|receive|received|need|want|send|me) one,
			one (more time|of), sms, atm, may i, (i|you|it|that) may, (at|the) first (time|place)`),
		secretNames: newPhrases(map[bool]string{
			true:  `pin, pincode, code, passcode, password, otp, tan, cvv, cvc, (security|secret|verification) number`,
			false: `(post|postal|zip|sort|sorting|area|dialling|dialing|country|branch|swift|error|promo|discount) code`,
		}),
		copulas:     newSet(`is, was, be, are, says`),
		secretLinks: newSet(`number, to, as, of, then, i (think|believe|got|have|received), you (sent|texted|gave) [me], (should|would|might|must) be, still, now, just, like, not`),
	}
	return l.joinsNumbers()
})
