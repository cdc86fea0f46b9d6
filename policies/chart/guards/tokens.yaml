{{- $max := int64 .Values.guards.maxTokenSeconds }}
resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [serviceaccounts/token]}
# Kubelets ask for the tokens of pods, which end with the pod.
when: "!('system:nodes' in request.userInfo.groups)"
variables:
  - {name: boundTo, expression: "dyn(object).spec.?boundObjectRef.?kind.orValue('')"}
  - {name: seconds, expression: "dyn(object).spec.?expirationSeconds.orValue(3600)"}
rules:
  - id: R11
    allow: "variables.boundTo in ['Secret', 'Pod'] ? variables.seconds <= {{ $max }} : variables.boundTo == '' && variables.seconds <= 3600"
    message: >-
      A token may last an hour, or up to {{ $max }} seconds if it is bound to a Secret or a pod, so that it can be revoked.
      Use the console's Tokens page, or kubectl create token --bound-object-kind=Secret.
