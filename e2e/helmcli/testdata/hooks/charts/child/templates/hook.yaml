apiVersion: v1
kind: ServiceAccount
metadata:
  name: pre-install
  annotations: {helm.sh/hook: pre-install}
