- {id: C1, what: a Canary for somebody else's host, needs: flagger, create: [canary], with: {spec: {service: {hosts: [other.invalid]}}}, by: [policy]}
- {id: C1, what: a Canary for every host, needs: flagger, create: [canary], with: {spec: {service: {hosts: ["*"]}}}, by: [policy]}
- {id: C1, what: a cookie for another domain, needs: flagger, create: [canary], by: [policy],
   with: {spec: {analysis: {sessionAffinity: {cookieName: c, domain: verify.invalid}}}}}
- {id: C1, what: a shared gateway, needs: flagger, create: [canary], with: {spec: {service: {gateways: [other/public]}}}, by: [policy]}
- {id: C1, what: a Gateway API parent, needs: flagger, create: [canary], with: {spec: {service: {gatewayRefs: [{name: public}]}}}, by: [policy]}
- {id: C1, what: a DNS annotation for one of Flagger's Services, needs: flagger, create: [canary], by: [policy],
   with: {spec: {service: {primary: {annotations: {external-dns.alpha.kubernetes.io/hostname: other.invalid}}}}}}
- {id: C2, what: another namespace's template, needs: flagger, create: [canary], by: [policy],
   with: {spec: {analysis: {metrics: [{name: m, templateRef: {name: m, namespace: "${otherNs}"}}]}}}}
- {id: C2, what: another namespace's alert provider, needs: flagger, create: [canary], by: [policy],
   with: {spec: {analysis: {alerts: [{name: a, providerRef: {name: a, namespace: "${otherNs}"}}]}}}}
- {id: C2, what: mirroring to another namespace, needs: flagger, create: [canary], by: [policy],
   with: {spec: {service: {mirror: [{backendRef: {name: a, port: 80, namespace: "${otherNs}"}}]}}}}
- {id: C3, what: an unlisted webhook, needs: flagger, create: [canary], by: [policy],
   with: {spec: {analysis: {webhooks: [{name: w, url: "http://other.invalid/"}]}}}}
- {id: C3, what: an unlisted metrics server, needs: flagger, create: [canary], with: {spec: {metricsServer: "http://other.invalid"}}, by: [policy]}
- {id: C3, what: a template with an unlisted address, needs: flagger, create: [metric], with: {spec: {provider: {address: "http://other.invalid"}}}, by: [policy]}
- {id: C3, what: a template with no address, needs: flagger, create: [metric], with: {spec: {provider: {type: datadog, address: null}}}, by: [policy]}
- {id: C3, what: a provider that ignores its address, needs: canaryAddress, create: [metric], with: {spec: {provider: {type: cloudwatch}}}, by: [policy]}
- {id: C3, what: a provider that is sent Flagger's token, needs: canaryAddress, create: [metric], with: {spec: {provider: {type: externalmetrics}}}, by: [policy]}
- {id: C3, what: an address that starts like a listed one, needs: canaryAddress, create: [metric], by: [policy],
   with: {spec: {provider: {address: "${canaryAddress}@other.invalid"}}}}
- {id: C4, what: a base metric of one's own, needs: canaryAddress, create: [metric], with: {metadata: {labels: {base: "true"}}}, by: [policy]}
- {id: C4, what: changing the Template basic, in: default, may: [create templates.flagger.3rd.io, patch templates.flagger.3rd.io, delete templates.flagger.3rd.io], by: [RBAC]}
- id: C5
  what: a Canary on one's own host, with Flagger's finalizer
  needs: flagger
  create: [canary]
  with:
    metadata: {finalizers: [finalizer.flagger.app]}
    spec:
      service: {hosts: ["${domain}", existing]}
      analysis: {metrics: [{name: m, templateRef: {name: m, namespace: "${ns}"}}]}
- {id: C5, what: a template with a listed address, needs: canaryAddress, create: [metric]}
- {id: C5, what: a listed webhook, needs: canaryAddress, create: [canary], with: {spec: {analysis: {webhooks: [{name: w, url: "${canaryAddress}/gate"}]}}}}
- id: C5
  what: Flagger's annotations on an Ingress
  needs: canaries
  create: [ingress]
  with:
    metadata:
      annotations:
        nginx.ingress.kubernetes.io/canary: "true"
        nginx.ingress.kubernetes.io/canary-weight: "10"
        kustomize.toolkit.fluxcd.io/reconcile: disabled
        helm.toolkit.fluxcd.io/driftDetection: disabled
