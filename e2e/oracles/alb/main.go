// Prints generated inputs as table cases, with the answers of the AWS Load Balancer Controller's own code.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
)

func main() {
	policy := flag.String("policy", "", "a policy that is named in the file runs")
	count := flag.Int("count", 300, "the number of cases")
	seed := flag.Uint64("seed", 1, "picks the inputs")
	flag.Parse()
	oracle, known := oracles[*policy]
	if !known {
		log.Fatalf("there is no oracle for the policy %q", *policy)
	}
	dice = rand.New(rand.NewPCG(*seed, 0))
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	for printed := 0; printed < *count; {
		c := oracle.generate()
		if !oracle.answer(&c) {
			continue
		}
		printed++
		c.Name = fmt.Sprintf("seed %d, input %d", *seed, printed)
		if err := out.Encode(c); err != nil {
			log.Fatal(err)
		}
	}
}
