{{- define "tidegate.labels" -}}
app.kubernetes.io/name: tidegate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end }}

{{/*
The enabled policies, as JSON: each entry of catalog.yaml with its `values` filled in, and without the
grants that its settings do not need. `helm upgrade --reuse-values` leaves out the defaults that a newer
chart adds, so none of those may be counted on here.
*/}}
{{- define "tidegate.policies" -}}
{{- $enabled := list }}
{{- $kubewardenNamespace := include "tidegate.kubewardenNamespace" . }}
{{- range $policy := (.Files.Get "catalog.yaml" | fromYaml).policies }}
  {{- $values := get $.Values.policies $policy.name | default dict | deepCopy }}
  {{- $byAddOn := and (dig $policy.addOn "enabled" false $.Values.addOns) (not $policy.optIn) }}
  {{- if dig "enabled" $byAddOn $values }}
    {{- $settings := mergeOverwrite $policy.settings ($values.settings | default dict) }}
    {{- if and (has "kubewardenNamespace" $policy.settingNames) (not (hasKey $settings "kubewardenNamespace")) }}
      {{- $_ := set $settings "kubewardenNamespace" $kubewardenNamespace }}
    {{- end }}
    {{- $_ := set $values "settings" $settings }}
    {{- /* Kubewarden up to 1.36.0-beta.1 drops `matchLabels`, so they become expressions. */}}
    {{- $required := list }}
    {{- range $selector := compact (list $.Values.namespaceSelector $values.namespaceSelector) }}
      {{- $required = concat $required ($selector.matchExpressions | default list) }}
      {{- range $key, $value := $selector.matchLabels }}
        {{- $required = append $required (dict "key" $key "operator" "In" "values" (list $value)) }}
      {{- end }}
    {{- end }}
    {{- with $policy.onlyNamespace }}
      {{- $namespace := get $settings .setting | default .default }}
      {{- $required = append $required (dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" (list $namespace)) }}
    {{- end }}
    {{- $_ := unset $values "namespaceSelector" }}
    {{- if $required }}
      {{- $_ := set $values "namespaceSelector" (dict "matchExpressions" $required) }}
    {{- end }}
    {{- with concat ($.Values.matchConditions | default list) ($values.matchConditions | default list) }}
      {{- $_ := set $values "matchConditions" . }}
    {{- end }}
    {{- $reads := empty $policy.readsWhen }}
    {{- range $name, $value := $policy.readsWhen }}
      {{- $reads = or $reads (eq (get $settings $name | toString) (toString $value)) }}
    {{- end }}
    {{- if not $reads }}
      {{- $_ := set (set $policy "rbac" list) "contextAwareResources" list }}
    {{- end }}
    {{- if eq (get $settings "allowLists" | toString) "false" }}
      {{- $gets := list }}
      {{- range $policy.rbac }}
        {{- if not (has "list" .verbs) }}{{ $gets = append $gets . }}{{ end }}
      {{- end }}
      {{- $_ := set $policy "rbac" $gets }}
    {{- end }}
    {{- /* An evaluation that times out is a rejection, whatever `onLookupError` says. Give it all the time that there is. */}}
    {{- $timeout := $values.timeoutSeconds | default 10 | int }}
    {{- if and $reads $policy.makesLookups (not $values.timeoutEvalSeconds) }}
      {{- $_ := set $values "timeoutEvalSeconds" $timeout }}
    {{- end }}
    {{- if gt ($values.timeoutEvalSeconds | default 0 | int) $timeout }}
      {{- fail (printf "policies.%s.timeoutEvalSeconds may be at most its timeoutSeconds, which is %d" $policy.name $timeout) }}
    {{- end }}
    {{- $enabled = append $enabled (set $policy "values" $values) }}
  {{- end }}
{{- end }}
{{- toJson $enabled }}
{{- end }}

{{/*
The ClusterAdmissionPolicies to make, as JSON: each enabled policy with its `mode` and `failurePolicy`.
What the operator has not reviewed only watches, and is marked `isHeldBack`. For kinds that a policy has
gained, that takes a second resource.
*/}}
{{- define "tidegate.resources" -}}
{{- $resources := list }}
{{- $watching := dict "mode" "monitor" "failurePolicy" "Ignore" }}
{{- range $policy := include "tidegate.policies" . | fromJsonArray }}
  {{- $values := $policy.values }}
  {{- $reviewed := $values.reviewedEdition | default $.Values.reviewedEdition | default 1 | int }}
  {{- $mode := $values.mode | default $.Values.mode }}
  {{- $failurePolicy := $values.failurePolicy | default $policy.failurePolicy | default $.Values.failurePolicy }}
  {{- $_ := set (set (set $policy "mode" $mode) "failurePolicy" $failurePolicy) "shortName" $policy.name }}
  {{- $canBlock := or (ne $mode "monitor") (ne $failurePolicy "Ignore") }}
  {{- if and $canBlock (gt (int $policy.edition) $reviewed) (not (hasKey $.Values.policies $policy.name)) }}
    {{- $_ := mergeOverwrite $policy $watching (dict "isHeldBack" true) }}
    {{- $canBlock = false }}
  {{- end }}
  {{- $heldBack := list }}
  {{- range $policy.gained }}
    {{- if and $canBlock (gt (int .edition) $reviewed) }}
      {{- $heldBack = append $heldBack .rule }}
    {{- else }}
      {{- $_ := set $policy "rules" (append $policy.rules .rule) }}
    {{- end }}
  {{- end }}
  {{- $resources = append $resources $policy }}
  {{- if $heldBack }}
    {{- $gained := mergeOverwrite (deepCopy $policy) $watching (dict "isHeldBack" true "shortName" (printf "%s-gained" $policy.name)) }}
    {{- $resources = append $resources (set $gained "rules" $heldBack) }}
  {{- end }}
{{- end }}
{{- toJson $resources }}
{{- end }}
