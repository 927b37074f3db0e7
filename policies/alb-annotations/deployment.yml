addOn: argo-rollouts
