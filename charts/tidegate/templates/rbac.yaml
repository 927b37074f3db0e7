{{- $policies := include "tidegate.policies" . | fromJsonArray }}
{{- $roles := list
  (dict "name" "policy-server" "field" "rbac" "account" (include "tidegate.serviceAccount" .))
  (dict "name" "audit-scanner" "field" "auditRbac" "account" .Values.kubewarden.auditScannerServiceAccount) }}
{{- range $role := $roles }}
{{- $rules := list }}
{{- range $policy := $policies }}
{{- $rules = concat $rules (get $policy $role.field) | uniq }}
{{- end }}
{{- if $rules }}
{{- $name := printf "%s-%s" $.Release.Name $role.name | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "tidegate.labels" $ | nindent 4 }}
rules:
  {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "tidegate.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $role.account | quote }}
    namespace: {{ include "tidegate.kubewardenNamespace" $ | quote }}
{{- end }}
{{- end }}
