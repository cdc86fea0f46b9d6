resources:
  - {apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [rolebindings]}
variables:
  - name: added
    expression: object.?subjects.orValue([]).filter(s, oldObject == null || !(s in oldObject.?subjects.orValue([])))
rules:
  - id: R6
    allow: >-
      variables.added.all(s, !(s.name in ['system:authenticated', 'system:unauthenticated', 'system:anonymous', 'system:serviceaccounts']))
    message: This would open your namespace to everyone. Bind roles to your own ServiceAccounts.
  - id: R7
    allow: >-
      variables.added.all(s, s.kind == 'ServiceAccount' && dyn(s)[?'namespace'].orValue(request.namespace) == request.namespace) ||
      {{ include "policies.isProvisioner" . }} || {{ include "policies.isAdmin" . }}
    message: Roles can be bound only to ServiceAccounts of this namespace. To work with others, ask an administrator for a Team.
