resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}
when: >-
  {{ include "policies.isChanged" . }}
rules:
  - id: N1
    allow: object.spec.type != 'NodePort'
    message: NodePort Services are not available. Use the type ClusterIP, and an Ingress to reach it from outside.
  - id: N2
    allow: object.spec.type != 'LoadBalancer'
    message: LoadBalancer Services are not available. Use the type ClusterIP, and an Ingress to reach it from outside.
  - id: N3
    allow: "!has(object.spec.externalIPs)"
    message: Remove externalIPs, which would capture other people's traffic. Use an Ingress.
  {{- if not .Values.guards.externalNameServices }}
  - id: N4
    allow: object.spec.type != 'ExternalName'
    message: ExternalName Services are not available. Give your app the outside host's name directly.
  {{- end }}
  - id: N6
    allow: >-
      !has(object.metadata.annotations) || object.metadata.annotations.all(k,
      !{{ toJson .Values.guards.refusedServiceAnnotations }}.exists(p, k.startsWith(p)))
    message: >-
      Remove annotations for DNS, load balancers or the ingress controller from the Service. They start with:
      {{ join ", " .Values.guards.refusedServiceAnnotations }}.
