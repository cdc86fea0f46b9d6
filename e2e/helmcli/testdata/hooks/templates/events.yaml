{{- range list "install" "upgrade" "rollback" "delete" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pre-{{ . }}
  annotations: {helm.sh/hook: pre-{{ . }}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: post-{{ . }}
  annotations: {helm.sh/hook: " POST-{{ . }} "}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: discarded
  annotations: {helm.sh/hook: "pre-install,crd-install"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: old-style-test
  annotations: {helm.sh/hook: test-success}
