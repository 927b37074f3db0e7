{{- if .Values.policyServer.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "tidegate.serviceAccount" . | quote }}
  namespace: {{ .Values.kubewarden.namespace | quote }}
  labels:
    {{- include "tidegate.labels" . | nindent 4 }}
---
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: {{ include "tidegate.policyServer" . | quote }}
  labels:
    {{- include "tidegate.labels" . | nindent 4 }}
spec:
  {{- $spec := pick .Values.policyServer "image" "replicas" "maxUnavailable" }}
  {{- $_ := set $spec "serviceAccountName" (include "tidegate.serviceAccount" .) }}
  {{- merge $spec .Values.policyServer.extraSpec | toYaml | nindent 2 }}
{{- end }}
