{{- if .Values.fail }}{{ fail `MARK(failure)` }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  text: {{ .Values.text | squote }}
