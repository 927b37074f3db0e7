userInfo:
  username: system:serviceaccount:argocd:argocd-application-controller
