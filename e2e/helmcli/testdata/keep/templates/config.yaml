{{- if .Values.present }}
{{- range $name, $policy := dict "exact" "keep" "loose" " Keep " "other" "something" "plain" "" "by-hand" "" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  {{- with $policy }}
  annotations: {helm.sh/resource-policy: {{ quote . }}}
  {{- end }}
{{- end }}
{{- end }}
