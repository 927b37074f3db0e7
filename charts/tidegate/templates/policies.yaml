{{- $registry := include "tidegate.registry" . }}
{{- $tag := .Values.tag | default (printf "v%s" .Chart.AppVersion) }}
{{- $server := include "tidegate.policyServer" . }}
{{- range $policy := include "tidegate.resources" . | fromJsonArray }}
{{- $values := $policy.values }}
{{- /* Kubewarden lets neither the mode go back nor the server change. With both in the name, a rollback replaces the policy. */}}
{{- $name := printf "%s-%s-%s" $.Release.Name $policy.shortName $policy.mode }}
{{- if ne $server "default" }}
{{- $name = printf "%s-%s" $name (sha256sum $server | trunc 4) }}
{{- end }}
{{- range $rule := $policy.rules }}
{{- $version := get $.Values.auditedVersions (first $rule.apiGroups) }}
{{- if and $version (not (has "*" $rule.apiVersions)) }}
{{- $_ := set $rule "apiVersions" (list $version) }}
{{- end }}
{{- end }}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "tidegate.labels" $ | nindent 4 }}
  annotations:
    {{- toYaml $policy.annotations | nindent 4 }}
spec:
  module: {{ printf "registry://%s/%s%s" $registry $policy.name (ternary (printf ":%s" $tag) (printf "@%s" $values.digest) (empty $values.digest)) | quote }}
  policyServer: {{ $server | quote }}
  mode: {{ $policy.mode }}
  failurePolicy: {{ $policy.failurePolicy }}
  {{- pick $policy "mutating" "backgroundAudit" "rules" "contextAwareResources" | toYaml | nindent 2 }}
  {{- pick $values "settings" "namespaceSelector" "objectSelector" "matchConditions" "timeoutSeconds" "timeoutEvalSeconds" | toYaml | nindent 2 }}
{{- end }}
