# A delete or an Eviction brings a grace period of its own, which replaces the pod's.
{{- $max := int64 .Values.guards.maxGraceSeconds }}
resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [pods]}
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/eviction]}
when: >-
  {{ include "policies.isUntrusted" . }}
variables:
  - name: seconds
    expression: "(request.operation == 'DELETE' ? request.?options : dyn(object).?deleteOptions).?gracePeriodSeconds.orValue(0)"
rules:
  # Where a delete names none, the API server has filled in the pod's own, which may be from before the limit.
  - id: P23
    allow: >-
      variables.seconds <= {{ $max }} || oldObject != null && variables.seconds == dyn(oldObject).spec.terminationGracePeriodSeconds
    message: Delete or evict the pod with a grace period of {{ $max }} seconds or less.
