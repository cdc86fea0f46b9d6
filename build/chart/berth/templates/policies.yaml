{{- if regexMatch "^[ut]-" .Release.Namespace }}
{{- fail "namespaces named u-... and t-... are kept for tenants; install Berth into another, such as berth-system" }}
{{- end }}
{{ include "policies.guards" . }}
{{ include "policies.roles" . }}
