anywhere: true
resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [namespaces, namespaces/status, namespaces/finalize]}
when: >-
  [oldObject != null ? oldObject.metadata.name : object.metadata.name].all(name, {{ include "policies.isTenant" "name" }})
rules:
  - id: R3
    allow: >-
      oldObject != null || {{ include "policies.isProvisioner" . }} || {{ include "policies.isAdmin" . }}
    message: Namespaces named u-... and t-... are kept for Users and Teams. Choose another name.
  # A plain RoleBinding in a namespace can grant the right to edit that Namespace.
  - id: R4
    allow: >-
      !{{ include "policies.isUntrusted" . }}
    message: The platform manages this Namespace. Ask an administrator to change its User or Team.
