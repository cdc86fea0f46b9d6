apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-part
data:
  from: the subchart
