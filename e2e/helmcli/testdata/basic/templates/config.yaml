apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  message: {{ .Values.message | quote }}
  release: "{{ .Release.Revision }} install={{ .Release.IsInstall }} upgrade={{ .Release.IsUpgrade }} {{ .Release.Service }}"
  {{- range $key, $value := .Values.settings }}
  {{ $key }}: {{ $value | quote }}
  {{- end }}
{{- if .Values.extra }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-extra
data:
  message: {{ .Values.message | quote }}
{{- end }}
