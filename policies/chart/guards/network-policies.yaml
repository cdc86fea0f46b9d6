# NetworkPolicies only ever add permissions, so one open egress rule would undo the managed isolation.
resources:
  - {apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [networkpolicies]}
when: >-
  {{ eq .Values.network.mode "policy" }} && (oldObject == null || object.spec != oldObject.spec) &&
  !{{ include "policies.isProvisioner" . }} && !{{ include "policies.isAdmin" . }}
rules:
  - id: N12
    allow: >-
      object.spec.?egress.orValue([]).all(rule,
      oldObject != null && rule in oldObject.spec.?egress.orValue([]) ||
      has(rule.ports) && rule.ports.all(p, has(p.port) && p.port == 53 && !has(p.endPort)) ||
      has(rule.to) && rule.to.all(peer, !has(peer.ipBlock) && (!has(peer.namespaceSelector) ||
      peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('') == request.namespace)))
    message: >-
      An egress rule may name only pods of your own namespace, or only port 53. Remove the others: the platform
      already allows what your pods may reach. In Bitnami's charts, set networkPolicy.allowExternalEgress=false,
      or else networkPolicy.enabled=false.
