userInfo:
  username: system:serviceaccount:argo-rollouts:argo-rollouts
