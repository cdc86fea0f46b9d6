# A rule for pods does not see this subresource, and AlwaysPullImages skips it.
resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods/ephemeralcontainers]}
variables:
  - name: added
    expression: >-
      object.spec.?ephemeralContainers.orValue([]).filter(c,
      !oldObject.spec.?ephemeralContainers.orValue([]).exists(old, old.name == c.name))
rules:
  - id: P20
    allow: variables.added.all(c, c.imagePullPolicy == 'Always')
    message: Set the debug container's imagePullPolicy to Always (kubectl debug --image-pull-policy=Always).
  {{- with .Values.guards.registries }}
  - id: P22
    allow: >-
      variables.added.map(c, c.image).all(image, {{ include "policies.isListedImage" $ }})
    message: >-
      The image's registry is not allowed; {{ include "policies.oneOf" . }}.
  {{- end }}
