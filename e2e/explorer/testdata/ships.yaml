apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ships.explorer.berth.test
spec:
  group: explorer.berth.test
  scope: Namespaced
  names: {kind: Ship, plural: ships, shortNames: [shp], categories: [fleet]}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
      additionalPrinterColumns:
        - {name: Hold, type: string, jsonPath: .spec.hold, description: How much the ship carries}
        - {name: Crew, type: integer, jsonPath: .spec.crew}
        - {name: Motto, type: string, jsonPath: .spec.motto, priority: 1}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
