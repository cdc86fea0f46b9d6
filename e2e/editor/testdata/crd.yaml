apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.GROUP
spec:
  group: GROUP
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [colour, size]
              properties:
                colour:
                  description: The <b>paint</b> on the outside.
                  type: string
                  enum: [red, green, "yes"]
                size: {type: integer, minimum: 1, default: 3}
                ratio: {type: number, maximum: 1, exclusiveMaximum: true}
                note: {type: string, nullable: true}
                port:
                  x-kubernetes-int-or-string: true
                memory:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                  pattern: '^[0-9]+([KMGTPE]i)?$'
                extra:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    known: {type: boolean}
                anything:
                  x-kubernetes-preserve-unknown-fields: true
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  properties:
                    spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
                source:
                  type: object
                  properties:
                    url: {type: string}
                    path: {type: string}
                    $ref: {type: string}
                  oneOf: [{required: [url]}, {required: [path]}]
                  allOf: [{properties: {url: {minLength: 4}}}]
