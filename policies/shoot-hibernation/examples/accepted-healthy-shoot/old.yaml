apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: staging
  namespace: garden-shop
spec:
  region: local
  hibernation:
    enabled: false
status:
  constraints:
    - type: HibernationPossible
      status: "True"
      reason: NoProblematicWebhooks
      message: All webhooks are sound.
