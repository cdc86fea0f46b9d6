resources:
  - {apiGroups: [policy], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [poddisruptionbudgets]}
when: oldObject == null || object.spec != oldObject.spec
rules:
  - id: Q10
    allow: >-
      !(has(object.spec.maxUnavailable) && string(object.spec.maxUnavailable).matches('^0+%?$')) &&
      !(has(object.spec.minAvailable) && string(object.spec.minAvailable).matches('^0*100%$'))
    message: This budget would keep a node from ever being drained. Allow at least one pod to be unavailable.
