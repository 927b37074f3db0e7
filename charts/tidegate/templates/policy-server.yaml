{{- if .Values.policyServer.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "tidegate.serviceAccount" . | quote }}
  namespace: {{ include "tidegate.kubewardenNamespace" . | quote }}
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
  {{- /* The existing server's image fits the controller, and it knows how to reach the cluster's registries. */}}
  {{- $inherited := pick (include "tidegate.existingServer" . | fromJson) "image" "imagePullSecret" "insecureSources" "sourceAuthorities" }}
  {{- $spec := mergeOverwrite $inherited (deepCopy .Values.policyServer.extraSpec) (pick .Values.policyServer "replicas" "maxUnavailable") }}
  {{- $_ := set $spec "serviceAccountName" (include "tidegate.serviceAccount" .) }}
  {{- $own := (lookup "policies.kubewarden.io/v1" "PolicyServer" "" .Release.Name).spec | default dict }}
  {{- $image := .Values.policyServer.image | default $spec.image | default $own.image }}
  {{- if and (not $image) (include "tidegate.hasCluster" .) }}
    {{- fail (printf "there is no PolicyServer %s to take the image from; set `policyServer.image` to the one of your Kubewarden release" .Values.policyServer.name) }}
  {{- end }}
  {{- set $spec "image" ($image | default "ghcr.io/kubewarden/policy-server:v1.35.0") | toYaml | nindent 2 }}
{{- end }}
