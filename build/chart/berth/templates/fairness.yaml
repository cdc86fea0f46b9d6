{{- if .Values.fairness.enabled }}
# The stock schemas give each ServiceAccount a flow of its own, so a tenant with many would get many shares.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: berth-tenants
  {{- include "policies.kept" . | nindent 2 }}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 40
    lendablePercent: 50
    limitResponse:
      type: Queue
      queuing: {queues: 128, handSize: 6, queueLengthLimit: 50}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: berth-tenants
  {{- include "policies.kept" . | nindent 2 }}
spec:
  # After berth-platform and before the stock service-accounts. A subject cannot be a prefix.
  matchingPrecedence: 8500
  priorityLevelConfiguration: {name: berth-tenants}
  distinguisherMethod: {type: ByNamespace}
  rules:
    - subjects:
        - {kind: Group, group: {name: "system:serviceaccounts"}}
      resourceRules:
        - {apiGroups: ["*"], resources: ["*"], verbs: ["*"], namespaces: ["*"]}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: berth-platform
  {{- include "policies.kept" . | nindent 2 }}
spec:
  matchingPrecedence: 8400
  priorityLevelConfiguration: {name: workload-high}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        {{- range prepend .Values.fairness.platformNamespaces .Release.Namespace | uniq }}
        - {kind: ServiceAccount, serviceAccount: {namespace: {{ quote . }}, name: "*"}}
        {{- end }}
      resourceRules:
        - {apiGroups: ["*"], resources: ["*"], verbs: ["*"], namespaces: ["*"], clusterScope: true}
{{- end }}
