apiVersion: v1
kind: Secret
metadata: {name: login}
data:
  user: {{ b64enc "constant-user" }}
stringData:
  password: {{ .Values.password }}
{{- range until (int .Values.configMaps) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: part-{{ . }}}
{{- end }}
