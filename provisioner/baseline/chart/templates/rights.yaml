{{- define "baselines.grant" }}
{{- $kind := ternary "Role" "ClusterRole" (ne .namespace "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: berth-baselines-{{ .name }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: berth-baselines-{{ .name }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: berth-baselines-{{ .name }}}
subjects:
  - {kind: ServiceAccount, name: berth-baselines, namespace: {{ .home | quote }}}
{{- end -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: berth-baselines
  namespace: {{ .Release.Namespace | quote }}
{{- $rules := .Files.Get "rules.yaml" | fromYaml }}
{{- range $name, $namespace := dict "canaries" .Values.watchNamespace "template" .Values.templateNamespace "leader" .Release.Namespace }}
{{- include "baselines.grant" (dict "name" $name "namespace" $namespace "rules" (get $rules $name) "home" $.Release.Namespace) }}
{{- end }}
