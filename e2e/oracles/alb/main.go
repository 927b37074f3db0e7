// Prints table cases with the answers of the AWS Load Balancer Controller's own code.
package main

import . "tidegate/e2e/oracles/oracle"

func main() {
	Run(map[string]Oracle{
		"alb-annotations": {Generate: annotatedIngress, Answer: buildBackend},
	})
}
