# The timeout is above the default of its limit. The operator admits this, and then cannot write the ConfigMap.
apiVersion: operator.knative.dev/v1beta1
kind: KnativeServing
metadata:
  name: knative-serving
  namespace: knative-serving
spec:
  ingress:
    kourier:
      enabled: true
  config:
    defaults:
      revision-timeout-seconds: "900"
      revision-memory-limit: 512Mi
    domain:
      apps.example.com: ""
      internal.example.com: |
        selector:
          audience: staff
    gc:
      max-non-active-revisions: "50"
    network:
      ingress-class: kourier.ingress.networking.knative.dev
      domain-template: "{{.Name}}-{{.Namespace}}.{{.Domain}}"
