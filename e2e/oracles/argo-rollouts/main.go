// Prints table cases with the answers of Argo Rollouts' own code.
package main

import . "tidegate/e2e/oracles/oracle"

func main() {
	Run(map[string]Oracle{
		"rollout-ingress":         {Generate: rolloutChange, Answer: validate},
		"alb-annotations/records": {Generate: ingressWithRecords, Answer: readRecords},
	})
}
