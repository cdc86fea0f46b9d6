{{- define "lib.greeting" }}the library loses{{ end }}
{{- define "lib.config" }}
{{- $ := last . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ first . }}
data:
  greeting: {{ include "lib.greeting" $ }}
  place: "{{ $.Template.Name }} root={{ $.Chart.IsRoot }}"
  values: {{ toJson $.Values | quote }}
{{- end }}
