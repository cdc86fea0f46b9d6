# Flagger acts on these with its own rights and from its own place in the network.
{{- $g := .Values.guards }}
resources:
  - {apiGroups: [flagger.app], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [canaries, metrictemplates]}
# An administrator's base metrics may use any provider.
when: >-
  (oldObject == null || dyn(object).?spec != dyn(oldObject).?spec) &&
  !(request.resource.resource == 'metrictemplates' && {{ include "policies.isAdmin" . }})
variables:
  - name: domains
    expression: >-
      {{ include "policies.namespaceList" "domains" }}
  - {name: spec, expression: "dyn(object).?spec.orValue({})"}
  # What a Canary already had passes, or a withdrawn domain or address would keep the base metrics out of it.
  - {name: specBefore, expression: "oldObject == null ? dyn({}) : dyn(oldObject).?spec.orValue({})"}
  {{- range $time := list "" "Before" }}
  {{- $spec := print "variables.spec" $time }}
  # A name without a dot is a Service of the Canary's own namespace.
  - name: hosts{{ $time }}
    expression: >-
      ({{ $spec }}.?service.?hosts.orValue([]) + [{{ $spec }}.?analysis.?sessionAffinity.?domain.orValue('')]).filter(h, !h.matches('^[-a-z0-9]*$'))
  - name: references{{ $time }}
    expression: >-
      [{{ $spec }}.?upstreamRef.orValue({})] +
      {{ $spec }}.?service.?mirror.orValue([]).map(m, m.?backendRef.orValue({})) +
      {{ $spec }}.?analysis.?metrics.orValue([]).map(m, m.?templateRef.orValue({})) +
      {{ $spec }}.?analysis.?alerts.orValue([]).map(a, a.?providerRef.orValue({}))
  - name: addresses{{ $time }}
    expression: >-
      {{ $spec }}.?analysis.?webhooks.orValue([]).map(w, w.?url.orValue('')) + [{{ $spec }}.?metricsServer.orValue('')].filter(a, a != '')
  {{- end }}
  - {name: service, expression: "variables.spec.?service.orValue({})"}
  - {name: isTemplate, expression: "request.resource.resource == 'metrictemplates'"}
  - name: called
    expression: >-
      variables.isTemplate ? [variables.spec.?provider.?address.orValue('')] : variables.addresses.filter(a, !(a in variables.addressesBefore))
rules:
  - id: C1
    allow: variables.hosts.all(host, {{ include "policies.isGranted" . }} || host in variables.hostsBefore)
    message: A Canary's hosts and cookie domain must be among your domains.
  # Flagger copies these annotations to Services, and rule N6 trusts its later changes.
  - id: C1
    allow: >-
      variables.spec.?service == variables.specBefore.?service ||
      variables.service.?gateways.orValue([]).all(g, g == 'mesh') &&
      size(variables.service.?gatewayRefs.orValue([])) == 0 && size(variables.service.?backends.orValue([])) == 0 &&
      ['apex', 'primary', 'canary'].all(s, variables.service[?s].?annotations.orValue({}).all(k, !{{ include "policies.isRefusedOnService" . }}))
    message: Remove gateways, gatewayRefs, backends and DNS annotations from the Canary's service. Use ingressRef with an Ingress of your own.
  - id: C2
    allow: variables.references.all(r, r[?'namespace'].orValue('') in ['', request.namespace] || r in variables.referencesBefore)
    message: A Canary may refer only to its own namespace. Remove namespace from templateRef, providerRef, upstreamRef and mirror.
  # The other types ignore the address, or send Flagger's own token to it.
  {{- $types := list "prometheus" "influxdb" "datadog" "newrelic" "graphite" "dynatrace" "splunk" }}
  - id: C3
    allow: "!variables.isTemplate || variables.spec.?provider.?type.orValue('prometheus') in {{ toJson $types | replace "\"" "'" }}"
    message: >-
      This type of provider would use Flagger's own credentials; {{ include "policies.oneOf" $types }}.
  - id: C3
    allow: >-
      variables.called.all(a, !a.contains('..') && !a.contains('%') &&
      {{ toJson $g.canaryAddresses }}.exists(listed, (a + '/').startsWith(listed.replace('{namespace}', request.namespace) + '/')))
    message: >-
      This webhook or metrics address is not on the platform's list; {{ include "policies.oneOf" $g.canaryAddresses }}.
