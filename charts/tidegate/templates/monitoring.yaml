{{- $monitoring := .Values.monitoring | default dict }}
{{- $labels := merge (include "tidegate.labels" . | fromYaml) ($monitoring.labels | default dict) }}
{{- /* Kubewarden's metrics name a ClusterAdmissionPolicy `clusterwide-<name>`. */}}
{{- $policies := printf "clusterwide-%s-.+" .Release.Name }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name | quote }}
  labels:
    {{- toYaml $labels | nindent 4 }}
spec:
  {{- .Files.Get "monitoring/alerts.yaml" | replace "clusterwide-tidegate-.+" $policies | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ printf "%s-dashboard" .Release.Name | quote }}
  labels:
    {{- merge $labels (dict "grafana_dashboard" "1") | toYaml | nindent 4 }}
data:
  tidegate.json: {{ .Files.Get "monitoring/dashboard.json" | replace "clusterwide-tidegate-.+" $policies | quote }}
{{- end }}
