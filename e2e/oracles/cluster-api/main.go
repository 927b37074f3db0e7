// Prints table cases for the KubeadmControlPlane policies, with the answers of Cluster API's own code.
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
	Name      string   `json:"name"`
	Operation string   `json:"operation"`
	Settings  Settings `json:"settings,omitzero"`
	Object    Object   `json:"object"`
	OldObject Object   `json:"oldObject,omitempty"`
	Deviation string   `json:"deviation,omitempty"`
	Expect    Expect   `json:"expect"`
}

// Settings are the policy's settings.
type Settings struct {
	Release      string          `json:"release,omitempty"`
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
}

// Expect is the answer that the policy must give.
type Expect struct {
	Allowed    bool     `json:"allowed"`
	Fields     []string `json:"fields,omitempty"`
	OnlyFields bool     `json:"onlyFields,omitempty"`
	Patch      Object   `json:"patch,omitempty"`
}

// Each fills in a case's answer, or returns false if upstream has none for it.
var policies = map[string]func(*Case) bool{
	"kubeadm-control-plane":          expectVerdict,
	"kubeadm-control-plane-defaults": expectDefaults,
}

func main() {
	policy := flag.String("policy", "", "the policy to print cases for")
	count := flag.Int("count", 1000, "how many cases to print")
	seed := flag.Uint64("seed", 1, "the same seed gives the same cases")
	flag.Parse()
	answer, ok := policies[*policy]
	if !ok {
		log.Fatalf("there is no oracle for policy %q", *policy)
	}

	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	random := rand.New(rand.NewPCG(*seed, 0))
	for printed := 0; printed < *count; {
		c := generate(random, *policy == "kubeadm-control-plane-defaults")
		if answer(&c) {
			c.Name = fmt.Sprintf("seed %d case %d", *seed, printed)
			check(encoder.Encode(c))
			printed++
		}
	}
	check(out.Flush())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
