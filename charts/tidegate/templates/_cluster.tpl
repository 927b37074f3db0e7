{{/*
What the chart asks the cluster. `lookup` answers only in a real install or upgrade, so each of these has a
fallback for `helm template`, which is how Argo CD renders a chart.
*/}}

{{/* Not empty if there is a cluster to ask. */}}
{{- define "tidegate.hasCluster" -}}
{{ if lookup "v1" "Namespace" "" "kube-system" }}yes{{ end }}
{{- end }}

{{/* Where Kubewarden runs: as the values say, or else as its own webhook says, or else where this release is. */}}
{{- define "tidegate.kubewardenNamespace" -}}
{{- $namespace := .Values.kubewarden.namespace }}
{{- if not $namespace }}
  {{- $own := lookup "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "" "kubewarden-controller-validating-webhook-configuration" }}
  {{- $namespace = $own.webhooks | default (list dict) | first | dig "clientConfig" "service" "namespace" "" }}
{{- end }}
{{- $namespace | default (ternary "kubewarden" .Release.Namespace (eq .Release.Namespace "default")) }}
{{- end }}

{{/* The spec of the existing PolicyServer that `policyServer.name` names, as JSON. It may be empty. */}}
{{- define "tidegate.existingServer" -}}
{{ (lookup "policies.kubewarden.io/v1" "PolicyServer" "" .Values.policyServer.name).spec | default dict | toJson }}
{{- end }}

{{- define "tidegate.policyServer" -}}
{{ ternary .Release.Name .Values.policyServer.name .Values.policyServer.create }}
{{- end }}

{{/* A list that this account is refused never returns, so an existing server's own word beats the values. */}}
{{- define "tidegate.serviceAccount" -}}
{{- if .Values.policyServer.create }}
  {{- printf "%s-policy-server" .Release.Name }}
{{- else }}
  {{- (include "tidegate.existingServer" . | fromJson).serviceAccountName | default .Values.policyServer.serviceAccount }}
{{- end }}
{{- end }}

{{/* One module that cannot be pulled crashes every new pod of its server, so a placeholder stops an install. */}}
{{- define "tidegate.registry" -}}
{{- $registry := .Values.registry | default (.Files.Get "catalog.yaml" | fromYaml).registry | trimPrefix "registry://" | trimSuffix "/" }}
{{- if and (regexMatch "^(registry[.]example[.]com|ghcr[.]io/you)(/|$)" $registry) (include "tidegate.hasCluster" .) }}
  {{- fail (printf "%s is only an example; set `registry` to where `make push` put the modules" $registry) }}
{{- end }}
{{- $registry }}
{{- end }}
