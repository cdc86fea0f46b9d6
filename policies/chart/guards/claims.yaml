{{- $g := .Values.guards }}
resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [persistentvolumeclaims]}
variables:
  - {name: fresh, expression: oldObject == null}
  - {name: betaClass, expression: "object.metadata.?annotations[?'volume.beta.kubernetes.io/storage-class']"}
rules:
  - id: V2
    allow: >-
      !has(object.spec.volumeName) || !variables.fresh && (has(oldObject.spec.volumeName) ||
      authorizer.group('').resource('persistentvolumes').check('update').allowed())
    message: Remove volumeName. A claim gets a new volume, never an existing one.
  # The default class has been filled in by now. A claim still without one would bind to existing volumes.
  - id: V3
    allow: >-
      !variables.fresh || !has(object.spec.selector) && variables.betaClass.orValue(object.spec.?storageClassName.orValue('')) != ''
    message: >-
      A claim needs a storage class and may have no selector; {{ include "policies.oneOf" $g.storageClasses }}.
  - id: V4
    allow: >-
      (!has(object.spec.storageClassName) || object.spec.storageClassName in {{ toJson $g.storageClasses }} ||
      !variables.fresh && object.spec.?storageClassName == oldObject.spec.?storageClassName) &&
      (!variables.fresh || !variables.betaClass.hasValue() || variables.betaClass.value() in {{ toJson $g.storageClasses }})
    message: >-
      This storage class is not allowed; {{ include "policies.oneOf" $g.storageClasses }}.
  - id: V6
    allow: >-
      (!variables.fresh || dyn(object.spec).?dataSourceRef[?'namespace'].orValue(request.namespace) == request.namespace) &&
      (object.spec.?volumeAttributesClassName.orValue('') in {{ append $g.volumeAttributesClasses "" | toJson }} ||
      !variables.fresh && object.spec.?volumeAttributesClassName == oldObject.spec.?volumeAttributesClassName)
    message: >-
      A claim's data source must be in your own namespace, and its volumeAttributesClassName allowed
      ({{ include "policies.oneOf" $g.volumeAttributesClasses }}).
