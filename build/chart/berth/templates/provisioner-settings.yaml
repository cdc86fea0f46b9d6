apiVersion: v1
kind: ConfigMap
metadata:
  name: berth-provisioner
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
data:
  settings.yaml: |
    profiles: {{- include "berth.profiles" . | fromJsonArray | toYaml | nindent 6 }}
    {{- pick .Values "containerDefaults" "domains" "lease" "network" | toYaml | nindent 4 }}
    tolerations: {{ include "policies.tolerations" . }}
    policies: {{ include "policies.names" . }}
  # For berth verify, which must know what this installation is meant to refuse.
  verify.json: {{ merge (dict "canaries" (include "policies.canaries" . | empty | not) "networkMode" .Values.network.mode "fairness" .Values.fairness.enabled "consoleUrl" .Values.console.url) .Values.guards | toJson | quote }}
