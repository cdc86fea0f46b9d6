apiVersion: v1
kind: ConfigMap
metadata: {name: main}
data: {revision: "{{ .Release.Revision }}"}
