// Prints table cases for the Gardener policies, with the answers of Gardener's own code.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
)

// Case is one line of output. docs/adding-a-policy.md has the format.
type Case struct {
	Name      string           `json:"name"`
	Operation string           `json:"operation"`
	Settings  Object           `json:"settings,omitempty"`
	Object    any              `json:"object"`
	OldObject any              `json:"oldObject,omitempty"`
	Cluster   []*Configuration `json:"cluster,omitempty"`
	Deviation string           `json:"deviation,omitempty"`
	Expect    Expect           `json:"expect"`
}

// Expect is the answer that the policy must give.
type Expect struct {
	Allowed    bool     `json:"allowed"`
	Fields     []string `json:"fields,omitempty"`
	OnlyFields bool     `json:"onlyFields,omitempty"`
	Warns      bool     `json:"warns,omitempty"`
	Patch      Object   `json:"patch,omitempty"`
}

// Object is untyped JSON.
type Object = map[string]any

var policies = map[string]func(*rand.Rand) Case{
	"webhook-safety":      func(random *rand.Rand) Case { return safetyCase(write(random)) },
	"webhook-remediation": func(random *rand.Rand) Case { return remediationCase(write(random)) },
	"shoot-hibernation":   func(random *rand.Rand) Case { return hibernationCase(configurations(random)) },
}

func main() {
	policy := flag.String("policy", "", "the policy to print cases for")
	count := flag.Int("count", 1000, "how many cases to print")
	seed := flag.Uint64("seed", 1, "the same seed gives the same cases")
	flag.Parse()
	next, ok := policies[*policy]
	if !ok {
		log.Fatalf("there is no oracle for policy %q", *policy)
	}

	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	random := rand.New(rand.NewPCG(*seed, 0))
	for index := range *count {
		c := next(random)
		c.Name = fmt.Sprintf("seed %d case %d", *seed, index)
		check(encoder.Encode(c))
	}
	check(out.Flush())
}

// recode copies a value into another type with the same JSON form.
func recode[T any](value any) (copied T) {
	text, err := json.Marshal(value)
	check(err)
	check(json.Unmarshal(text, &copied))
	return copied
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
