# Nothing here binds this role to people. Helm installs bindings before admission
# policies, so `berth-provisioner open-sign-up` does, once a forged User is refused.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: berth-sign-up
  labels: {{- include "berth.labels" . | nindent 4 }}
rules:
  - {apiGroups: [tenancy.berth.dev], resources: [users], verbs: [create]}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: berth-sign-up
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: berth-open-sign-up
  labels: {{- include "berth.labels" . | nindent 4 }}
rules:
  - {apiGroups: [tenancy.berth.dev], resources: [users], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [berth-provisioner], verbs: [get]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [berth-sign-up], verbs: [get]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterrolebindings], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterrolebindings], resourceNames: [berth-sign-up], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: berth-open-sign-up
  labels: {{- include "berth.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-open-sign-up}
subjects:
  - {kind: ServiceAccount, name: berth-sign-up, namespace: {{ .Release.Namespace }}}
{{- if not .Values.provisioner.external }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: berth-open-sign-up
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 1
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: berth-sign-up
      {{- pick .Values.provisioner "imagePullSecrets" "nodeSelector" "tolerations" | toYaml | nindent 6 }}
      containers:
        - name: open-sign-up
          image: {{ include "berth.provisionerImage" . }}
          args: [open-sign-up, --namespace={{ .Release.Namespace }}]
          resources: {{ toJson .Values.provisioner.resources }}
          securityContext: {{- include "berth.securityContext" . | nindent 12 }}
{{- end }}
