resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [limitranges, resourcequotas]}
  - {apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [networkpolicies]}
  - {apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [roles, rolebindings]}
# By the object's name, since a delete-collection request has none.
when: >-
  (oldObject != null ? oldObject.metadata.name : object.metadata.name).startsWith('berth-') && {{ include "policies.isUntrusted" . }}
rules:
  - id: Q13
    allow: >-
      object == null || oldObject == null ||
      object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences && object.metadata.?finalizers == oldObject.metadata.?finalizers
    message: The platform manages this object. Its owners and finalizers cannot be changed.
  - id: N11
    allow: request.resource.resource != 'networkpolicies'
    message: NetworkPolicies named berth-... are the platform's. Add your own under another name.
  - id: R8
    allow: "false"
    message: Objects of this kind named berth-... are the platform's. Add your own under another name.
