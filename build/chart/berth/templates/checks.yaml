{{- /* Mistakes that the values schema cannot see. */}}
{{- if regexMatch "^[ut]-" .Release.Namespace }}
{{- fail "namespaces named u-... and t-... are kept for tenants; install Berth into another, such as berth-system" }}
{{- end }}
{{- $seen := dict }}
{{- range .Values.profiles }}
{{- if hasKey $seen .name }}{{ fail (printf "profiles: the name %q is used twice" .name) }}{{ end }}
{{- $_ := set $seen .name true }}
{{- end }}
{{- with .Values.domains }}
{{- if and .userSuffix .teamSuffix (or (hasSuffix (print "." .userSuffix) (print "." .teamSuffix)) (hasSuffix (print "." .teamSuffix) (print "." .userSuffix))) }}
{{- fail "domains: userSuffix and teamSuffix overlap, so a person could take a team's domain" }}
{{- end }}
{{- end }}
{{- /* A bad pattern would refuse every Ingress that has the annotation. */}}
{{- range $pattern := .Values.guards.ingressAnnotations }}
{{- $_ := mustRegexMatch $pattern "" }}
{{- end }}
