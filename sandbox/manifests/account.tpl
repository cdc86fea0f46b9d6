{{- /* A ServiceAccount, bound to the ClusterRole of its name. */}}
{{- define "account" -}}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ .Name }}, namespace: {{ .Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{ .Name }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Name }}}
subjects: [{kind: ServiceAccount, name: {{ .Name }}, namespace: {{ .Namespace }}}]
{{- end }}
