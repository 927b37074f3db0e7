// Package oracle is what the oracles share: the case format, seeded chance and the command line.
// They import it with a dot, because generators use its words on nearly every line.
package oracle

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
)

// Oracle puts one family of inputs to upstream.
type Oracle struct {
	// Generate makes an input near the rules' boundaries.
	Generate func() Case
	// Answer fills in what upstream says. It returns false for an input that upstream cannot judge.
	Answer func(*Case) bool
}

// Run prints table cases, one a line, with the answers of the oracle that the command line names.
// A name is a policy's, and then a slash and a topic if the program has several for that policy.
func Run(oracles map[string]Oracle) {
	name := flag.String("oracle", "", "a name from the file runs")
	count := flag.Int("count", 300, "the number of cases")
	seed := flag.Uint64("seed", 1, "picks the inputs")
	isPiped := flag.Bool("stdin", false, "answer the cases on standard input, and generate none")
	flag.Parse()
	oracle, isKnown := oracles[*name]
	if !isKnown {
		log.Fatalf("there is no oracle %q", *name)
	}

	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	if *isPiped {
		oracle.answerAgain(json.NewDecoder(os.Stdin), out)
		return
	}
	Dice = rand.New(rand.NewPCG(*seed, 0))
	for printed := 0; printed < *count; {
		if c := oracle.Generate(); oracle.Answer(&c) {
			printed++
			c.Name = fmt.Sprintf("%s, seed %d, input %d", *name, *seed, printed)
			Check(out.Encode(c))
		}
	}
}

func (o Oracle) answerAgain(in *json.Decoder, out *json.Encoder) {
	in.UseNumber()
	for in.More() {
		var c Case
		Check(in.Decode(&c))
		c.Expect, c.Deviation = Expect{}, ""
		if o.tryAnswer(&c) {
			Check(out.Encode(c))
		}
	}
}

// tryAnswer survives a panic, since some written cases are there because they crash upstream.
func (o Oracle) tryAnswer(c *Case) (isAnswered bool) {
	defer func() {
		if crash := recover(); !isAnswered {
			log.Printf("no answer to %q (panic: %v)", c.Name, crash)
		}
	}()
	return o.Answer(c)
}
