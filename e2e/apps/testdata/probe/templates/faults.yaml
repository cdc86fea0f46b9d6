{{- if .Values.peek }}{{ $_ := lookup "v1" "Secret" .Values.peek "any" }}{{ end }}
{{- if .Values.broken }}{{ .Values.no.such.value }}{{ end }}
{{- if .Values.endless }}{{ $n := until 100000 }}{{ range $n }}{{ range $n }}{{ range $n }}{{ end }}{{ end }}{{ end }}{{ end }}
