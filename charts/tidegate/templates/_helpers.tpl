{{- define "tidegate.labels" -}}
app.kubernetes.io/name: tidegate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end }}

{{- define "tidegate.policyServer" -}}
{{ ternary .Release.Name .Values.policyServer.name .Values.policyServer.create }}
{{- end }}

{{- define "tidegate.serviceAccount" -}}
{{ ternary (printf "%s-policy-server" .Release.Name) .Values.policyServer.serviceAccount .Values.policyServer.create }}
{{- end }}

{{/*
The enabled policies, as JSON: each entry of catalog.yaml with its `values`, and without the grants
that its settings do not need.
*/}}
{{- define "tidegate.policies" -}}
{{- $enabled := list }}
{{- range $policy := (.Files.Get "catalog.yaml" | fromYaml).policies }}
  {{- $values := get $.Values.policies $policy.name | default dict | deepCopy }}
  {{- $byAddOn := and (dig $policy.addOn "enabled" false $.Values.addOns) (not $policy.optIn) }}
  {{- if dig "enabled" $byAddOn $values }}
    {{- $settings := $values.settings | default dict }}
    {{- if and (has "kubewardenNamespace" $policy.settingNames) (not (hasKey $settings "kubewardenNamespace")) }}
      {{- $_ := set $settings "kubewardenNamespace" $.Values.kubewarden.namespace }}
    {{- end }}
    {{- $reads := empty $policy.readsWhen }}
    {{- range $name, $value := $policy.readsWhen }}
      {{- $reads = or $reads (eq (get $settings $name | toString) (toString $value)) }}
    {{- end }}
    {{- if not $reads }}
      {{- $_ := set (set $policy "rbac" list) "contextAwareResources" list }}
    {{- end }}
    {{- $enabled = append $enabled (set $policy "values" (set $values "settings" $settings)) }}
  {{- end }}
{{- end }}
{{- toJson $enabled }}
{{- end }}
