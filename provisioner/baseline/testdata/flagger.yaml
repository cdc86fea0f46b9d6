# Stand-ins for Flagger's two CRDs, with what the baselines rely on: an atomic list of
# metrics, and its rule for intervals. BERTH_FLAGGER_CRDS names Flagger's own instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: canaries.flagger.app
spec:
  group: flagger.app
  scope: Namespaced
  names: {kind: Canary, plural: canaries}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required: [analysis]
              properties:
                analysis:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    metrics:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        required: [name]
                        properties:
                          name: {type: string}
                          interval: {type: string, pattern: "^[0-9]+[ms]"}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: metrictemplates.flagger.app
spec:
  group: flagger.app
  scope: Namespaced
  names: {kind: MetricTemplate, plural: metrictemplates}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
