apiVersion: v1
kind: ConfigMap
metadata: {{- include "console.metadata" . | nindent 2 }}
data: {{- include "console.files" . | trim | nindent 2 }}
