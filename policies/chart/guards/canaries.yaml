# Flagger acts on these with its own rights and from its own place in the network.
{{- $g := .Values.guards }}
resources:
  - {apiGroups: [flagger.app], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [canaries, metrictemplates]}
# An administrator's base metrics may use any provider.
when: >-
  (oldObject == null || dyn(object).?spec != dyn(oldObject).?spec) &&
  !(request.resource.resource == 'metrictemplates' && {{ include "policies.isAdmin" . }})
variables:
  - {name: spec, expression: "dyn(object).?spec.orValue({})"}
  - {name: service, expression: "variables.spec.?service.orValue({})"}
  - {name: analysis, expression: "variables.spec.?analysis.orValue({})"}
  - name: domains
    expression: >-
      {{ include "policies.namespaceList" "domains" }}
  # A name without a dot is a Service of the Canary's own namespace.
  - name: hosts
    expression: >-
      (variables.service.?hosts.orValue([]) + [variables.analysis.?sessionAffinity.?domain.orValue('')]).filter(h, !h.matches('^[-a-z0-9]*$'))
  - name: references
    expression: >-
      [variables.spec.?upstreamRef.orValue({})] +
      variables.service.?mirror.orValue([]).map(m, m.?backendRef.orValue({})) +
      variables.analysis.?metrics.orValue([]).map(m, m.?templateRef.orValue({})) +
      variables.analysis.?alerts.orValue([]).map(a, a.?providerRef.orValue({}))
  # A MetricTemplate without an address would use Flagger's own cloud credentials.
  - name: addresses
    expression: >-
      request.resource.resource == 'metrictemplates' ? [variables.spec.?provider.?address.orValue('')] :
      variables.analysis.?webhooks.orValue([]).map(w, w.?url.orValue('')) + [variables.spec.?metricsServer.orValue('')].filter(a, a != '')
rules:
  - id: C1
    allow: variables.hosts.all(host, {{ include "policies.isGranted" . }})
    message: A Canary's hosts and cookie domain must be among your domains.
  - id: C1
    allow: >-
      variables.service.?gateways.orValue([]).all(g, g == 'mesh') &&
      size(variables.service.?gatewayRefs.orValue([])) == 0 && size(variables.service.?backends.orValue([])) == 0 &&
      variables.service.?apex.?annotations.orValue({}).all(k, !{{ toJson $g.refusedServiceAnnotations }}.exists(p, k.startsWith(p)))
    message: Remove gateways, gatewayRefs, backends and DNS annotations from the Canary's service. Use ingressRef with an Ingress of your own.
  - id: C2
    allow: variables.references.all(r, r[?'namespace'].orValue('') in ['', request.namespace])
    message: A Canary may refer only to its own namespace. Remove namespace from templateRef, providerRef, upstreamRef and mirror.
  - id: C3
    allow: >-
      variables.addresses.all(a, !a.contains('..') && !a.contains('%') &&
      {{ toJson $g.canaryAddresses }}.exists(listed, (a + '/').startsWith(listed.replace('{namespace}', request.namespace) + '/')))
    message: >-
      This webhook or metrics address is not on the platform's list; {{ include "policies.oneOf" $g.canaryAddresses }}.
