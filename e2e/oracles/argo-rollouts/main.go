// Prints table cases with the answers of Argo Rollouts' own code.
package main

import . "tidegate/e2e/oracles/oracle"

func main() {
	Run(map[string]Oracle{
		"rollout-analysis":            {Generate: analysisTemplate, Answer: validateMetrics},
		"rollout-analysis/uses":       {Generate: rolloutWithAnalyses, Answer: startAnalyses},
		"rollout-analysis/conditions": {Generate: templateWithCondition, Answer: evaluateCondition},
		"rollout-ingress":             {Generate: rolloutChange, Answer: validate},
		"rollout-ingress/reconcile":   {Generate: rolloutInCluster, Answer: runRelease},
		"rollout-ingress-preserve":    {Generate: ingressUpdate, Answer: reconcileAgain},
		"alb-annotations/records":     {Generate: ingressWithRecords, Answer: readRecords},
		"rollout-mesh":                {Generate: rolloutWithMesh, Answer: validateMesh},
		"rollout-spec":                {Generate: rolloutOrExperiment, Answer: validateSpec},
	})
}
