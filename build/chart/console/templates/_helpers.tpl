{{- define "console.metadata" -}}
name: berth-console
namespace: {{ quote .Release.Namespace }}
labels: {{- include "console.labels" . | nindent 2 }}
{{- end }}

{{- define "console.labels" -}}
app.kubernetes.io/name: berth-console
app.kubernetes.io/part-of: berth
app.kubernetes.io/version: {{ quote .Chart.AppVersion }}
{{- end }}

{{/* What comes before a value's name in a message. */}}
{{- define "console.key" }}{{ if not .Chart.IsRoot }}console.{{ end }}{{ end }}

{{- define "console.prefix" }}{{ (urlParse .Values.url).path | trimSuffix "/" }}{{ end }}

{{- define "console.securityContext" -}}
runAsNonRoot: true
runAsUser: 65532
runAsGroup: 65532
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* The files of the ConfigMap, in YAML. */}}
{{- define "console.files" -}}
{{- $config := deepCopy .Values.config }}
{{- $key := include "console.key" . }}
{{- if .Values.passThrough }}
{{- $_ := set $config "apiServer" "k8s" }}
{{- else }}
{{- $_ := set $config "apiServer" (required (printf "%sapiServer must be the API server's URL, unless %spassThrough is true" $key $key) .Values.apiServer) }}
{{- end }}
{{- if .Values.catalogue.enabled }}
{{- $_ := set $config "repositories" (prepend ($config.repositories | default list) (dict "name" "catalogue" "url" "charts")) }}
{{- end }}
{{- $charts := list }}
{{- range .Values.catalogue.charts }}
{{- $charts = append $charts (omit . "overlay") }}
overlay-{{ .name }}.yaml: {{ if .overlay }}{{ print (toYaml .overlay) "\n" | toJson }}{{ else }}""{{ end }}
{{- end }}
catalogue.yaml: {{ toYaml (dict "charts" $charts) | toJson }}
config.json: {{ toPrettyJson $config | toJson }}
{{- end }}
