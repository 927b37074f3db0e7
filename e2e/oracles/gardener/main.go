// Prints table cases with the answers of Gardener's own code.
package main

import . "tidegate/e2e/oracles/oracle"

func main() {
	Run(map[string]Oracle{
		"webhook-safety":           {Generate: write, Answer: judgeWebhooks},
		"webhook-remediation":      {Generate: write, Answer: remediate},
		"shoot-hibernation":        {Generate: hibernationInCluster, Answer: checkConstraint},
		"shoot-hibernation/status": {Generate: hibernationWithStatus, Answer: admitShoot},
	})
}
