apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: signs.GROUP
spec:
  group: GROUP
  scope: Namespaced
  names: {kind: Sign, plural: signs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, description: 'MARK(kind)', x-kubernetes-preserve-unknown-fields: true}
      additionalPrinterColumns:
        - {name: 'MARK(column)', type: string, jsonPath: .spec.text, description: 'MARK(tip)'}
