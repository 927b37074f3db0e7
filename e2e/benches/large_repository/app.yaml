apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: TEAM
  labels:
    team: TEAM
spec:
  selector:
    matchLabels: {app: TEAM}
  template:
    metadata:
      labels: {app: TEAM}
    spec:
      containers:
        - name: web
          image: registry.example.com/TEAM/web:1.4.2
          ports:
            - containerPort: 8080
          env:
            - {name: LOG_LEVEL, value: info}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
  strategy:
    canary:
      stableService: TEAM-stable
      canaryService: TEAM-canary
      trafficRouting:
        nginx: {stableIngress: TEAM}
      steps:
        - setWeight: 20
        - pause: {}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: TEAM
  labels:
    team: TEAM
spec:
  ingressClassName: nginx
  rules:
    - host: TEAM.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: TEAM-stable, port: {number: 80}}
---
apiVersion: v1
kind: Service
metadata:
  name: TEAM-stable
  labels:
    team: TEAM
spec:
  selector: {app: TEAM}
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: TEAM-canary
  labels:
    team: TEAM
spec:
  selector: {app: TEAM}
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: TEAM-worker
  labels:
    team: TEAM
spec:
  selector:
    matchLabels: {app: TEAM}
  template:
    metadata:
      labels: {app: TEAM}
    spec:
      containers:
        - name: web
          image: registry.example.com/TEAM/web:1.4.2
          ports:
            - containerPort: 8080
          env:
            - {name: LOG_LEVEL, value: info}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: TEAM
  labels:
    team: TEAM
data:
  LOG_LEVEL: info
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: TEAM-hook
  labels:
    team: TEAM
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/TEAM/hook:1.0.0
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: TEAM
  labels:
    team: TEAM
spec:
  replicas: 3
  version: v1.33.4
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: TEAM}
  kubeadmConfigSpec:
    clusterConfiguration:
      dns: {imageTag: v1.11.3}
---
apiVersion: apps.kruise.io/v1alpha1
kind: ResourceDistribution
metadata:
  name: TEAM
  labels:
    team: TEAM
spec:
  resource:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: TEAM-shared}
    data: {REGION: eu}
  targets: {allNamespaces: true}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: TEAM
  labels:
    team: TEAM
webhooks:
  - name: TEAM.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {namespace: default, name: TEAM-stable}
    rules:
      - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
