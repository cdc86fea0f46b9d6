apiVersion: v1
kind: ConfigMap
metadata: {name: main}
data: {port: "{{ .Values.port }}"}
