---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
  name: teams.tenancy.berth.dev
spec:
  group: tenancy.berth.dev
  names:
    categories:
    - berth
    kind: Team
    listKind: TeamList
    plural: teams
    singular: team
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.profile
      name: Profile
      type: string
    - jsonPath: .spec.state
      name: State
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.domains
      name: Domains
      priority: 1
      type: string
    - jsonPath: .spec.expires
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Team is a tenant that several people share, such as a lab or a group of a Course, with the
          namespace t-NAME. Administrators create and change Teams. Where its profile allows, a Team's admins change its members.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: TeamSpec says who is in a Team and what it gets.
            properties:
              act:
                description: The latest act, which status.history then keeps.
                properties:
                  action:
                    description: One word for what was done, such as Suspend or Quota.
                    maxLength: 40
                    type: string
                  at:
                    description: By the caller's clock, in UTC.
                    format: date-time
                    pattern: ^2[0-9-]{9}T[0-9:]{8}(\.[0-9]+)?Z$
                    type: string
                  by:
                    description: Admission holds this to the caller's username.
                    maxLength: 512
                    minLength: 1
                    pattern: ^\S(.*\S)?$
                    type: string
                  reason:
                    description: The people whom the act concerns can read this.
                    maxLength: 1000
                    type: string
                required:
                - by
                type: object
              course:
                description: Set on the Team of a Course's group. The provisioner
                  writes it, with displayName, members, expires and readableUntil.
                properties:
                  displayName:
                    description: The Course's, since members cannot read that.
                    type: string
                  group:
                    description: GroupName tells a group from the others of its Course.
                    maxLength: 40
                    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                    type: string
                  name:
                    type: string
                  profile:
                    description: Holds unless spec.profile is set.
                    type: string
                  quota:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: Laid over the profile's quota, and under spec.quota.
                    type: object
                  staff:
                    description: Which of the Team's members are staff.
                    items:
                      description: 'Username is a person''s name as Kubernetes sees
                        it, with its prefix: oidc:alice.'
                      maxLength: 512
                      minLength: 1
                      pattern: ^\S(.*\S)?$
                      type: string
                    type: array
                  suspension:
                    description: Set while the Course is suspended.
                    properties:
                      contact:
                        description: 'Whom to ask: a name, an address or both.'
                        maxLength: 200
                        type: string
                      reason:
                        maxLength: 1000
                        type: string
                    type: object
                required:
                - group
                - name
                - profile
                type: object
              displayName:
                description: The name that the console shows.
                maxLength: 100
                type: string
              domains:
                description: Domains beside the Team's own.
                items:
                  description: Domain is a host name for Ingresses. With a leading
                    "*." it stands for every name below it.
                  maxLength: 253
                  pattern: ^(\*\.)?([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\.)+[a-z]([-a-z0-9]{0,61}[a-z0-9])?$
                  type: string
                maxItems: 100
                type: array
                x-kubernetes-list-type: set
              expires:
                description: From this time on, the Team is suspended.
                format: date-time
                type: string
              members:
                description: The people and groups who may use the namespace.
                items:
                  description: Member gives a person or a group a role in a tenant's
                    namespace.
                  properties:
                    kind:
                      description: User or Group.
                      enum:
                      - User
                      - Group
                      type: string
                    name:
                      description: 'The name as Kubernetes sees it, with its prefix:
                        oidc:alice, oidc:physics.'
                      maxLength: 512
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: '[R6] members are people or their groups, not system:
                          names'
                        rule: '!self.startsWith(''system:'')'
                    role:
                      description: admin, editor or viewer.
                      enum:
                      - admin
                      - editor
                      - viewer
                      type: string
                    until:
                      description: The end of the membership. Without it, that is
                        for good.
                      format: date-time
                      pattern: ^2[0-9-]{9}T[0-9:]{8}(\.[0-9]+)?(Z|[+-][01][0-9]:[0-5][0-9])$
                      type: string
                  required:
                  - kind
                  - name
                  - role
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-map-keys:
                - kind
                - name
                x-kubernetes-list-type: map
              podSecurity:
                description: restricted or userNamespace, in place of the profile's.
                enum:
                - restricted
                - userNamespace
                type: string
              profile:
                description: The profile whose quota the Team starts from. The default
                  is the platform's last, and smallest.
                maxLength: 63
                type: string
              quota:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Entries that replace or extend the profile's quota.
                type: object
              readableUntil:
                description: From expires until this time pods are stopped, but members
                  can still read and download everything.
                format: date-time
                type: string
              state:
                default: Active
                description: |-
                  Active; Suspended, which keeps the data but takes all rights and pods; or
                  Purged, which deletes the namespace.
                enum:
                - Active
                - Suspended
                - Purged
                type: string
              suspension:
                description: What people are told while the state is not Active.
                properties:
                  contact:
                    description: 'Whom to ask: a name, an address or both.'
                    maxLength: 200
                    type: string
                  reason:
                    maxLength: 1000
                    type: string
                type: object
              visits:
                description: Administrators who are looking in as viewers, where the
                  platform allows that.
                items:
                  description: Visit lets an administrator look into a tenant's namespace
                    as a viewer.
                  properties:
                    name:
                      description: Administrators can add only themselves.
                      maxLength: 512
                      minLength: 1
                      pattern: ^\S(.*\S)?$
                      type: string
                    until:
                      format: date-time
                      pattern: ^2[0-9-]{9}T[0-9:]{8}(\.[0-9]+)?(Z|[+-][01][0-9]:[0-5][0-9])$
                      type: string
                  required:
                  - name
                  - until
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
            type: object
          status:
            description: TenantStatus is the status that Users and Teams share.
            properties:
              conditions:
                description: Ready, and each warning while it is true.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              domains:
                description: The domains that the tenant's Ingresses may use.
                items:
                  type: string
                type: array
              granted:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: The entries of the quota that approved QuotaRequests
                  have raised.
                type: object
              history:
                description: The latest acts, newest first.
                items:
                  description: RecordedAct is an Act that the provisioner has seen.
                  properties:
                    action:
                      description: One word for what was done, such as Suspend or
                        Quota.
                      maxLength: 40
                      type: string
                    at:
                      description: By the caller's clock, in UTC.
                      format: date-time
                      pattern: ^2[0-9-]{9}T[0-9:]{8}(\.[0-9]+)?Z$
                      type: string
                    by:
                      description: Admission holds this to the caller's username.
                      maxLength: 512
                      minLength: 1
                      pattern: ^\S(.*\S)?$
                      type: string
                    reason:
                      description: The people whom the act concerns can read this.
                      maxLength: 1000
                      type: string
                    recorded:
                      description: By the provisioner's clock.
                      format: date-time
                      type: string
                  required:
                  - by
                  - recorded
                  type: object
                type: array
              namespace:
                description: The tenant's namespace, while it has one.
                type: string
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              podSecurity:
                description: The level that new pods must meet.
                enum:
                - restricted
                - userNamespace
                type: string
              profile:
                description: The profile in force.
                type: string
              summary:
                description: How the namespace is doing.
                properties:
                  asleep:
                    description: How many of the workloads were put to sleep.
                    type: integer
                  health:
                    description: Idle, Healthy, Progressing or Failing.
                    type: string
                  hosts:
                    description: The first three hosts of the namespace's Ingresses
                      and HTTPRoutes.
                    items:
                      type: string
                    type: array
                  lastActivity:
                    description: When a workload, Service, route or claim was last
                      made or changed, to the minute.
                    format: date-time
                    type: string
                  lastSeen:
                    description: The latest sign-in of a named member. A Course's
                      staff do not count.
                    format: date-time
                    type: string
                  problems:
                    description: One entry for each cause, the most frequent first.
                    items:
                      description: Problem is one cause of trouble in a namespace.
                      properties:
                        cause:
                          description: Such as BadImage or CrashLoop.
                          type: string
                        count:
                          description: How many objects it troubles.
                          type: integer
                        kind:
                          description: The first object that it troubles.
                          type: string
                        name:
                          type: string
                      required:
                      - cause
                      - count
                      - kind
                      - name
                      type: object
                    type: array
                  quota:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The quota for the requests and limits of CPU and
                      memory, and for requests.storage and pods.
                    type: object
                  used:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: How much of that is reserved.
                    type: object
                  workloads:
                    type: integer
                required:
                - health
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: a name has at most 40 lower-case letters, digits and inner hyphens,
            and does not start with xn--
          rule: self.metadata.name.matches('^[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?$')
            && !self.metadata.name.startsWith('xn--')
    served: true
    storage: true
    subresources:
      status: {}
