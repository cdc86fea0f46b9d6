---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
  name: users.tenancy.berth.dev
spec:
  group: tenancy.berth.dev
  names:
    categories:
    - berth
    kind: User
    listKind: UserList
    plural: users
    singular: user
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.subject
      name: Subject
      type: string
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
    - jsonPath: .status.lastSeen
      name: Last seen
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          User is one person's tenant, with the namespace u-NAME. People create their
          own; administrators may create or change anyone's.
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
            description: |-
              UserSpec says who a person is and what they get. The person may write subject,
              profile, signIn, members and act; the other fields are for administrators.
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
              domains:
                description: Domains beside the person's own.
                items:
                  description: Domain is a host name for Ingresses. With a leading
                    "*." it stands for every name below it.
                  maxLength: 253
                  pattern: ^(\*\.)?([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\.)+[a-z]([-a-z0-9]{0,61}[a-z0-9])?$
                  type: string
                maxItems: 100
                type: array
                x-kubernetes-list-type: set
              leaseExempt:
                description: Keeps the person active however long they stay away.
                type: boolean
              members:
                description: The people whom the person lets into their namespace,
                  where their profile allows that.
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
                maxItems: 50
                type: array
                x-kubernetes-list-map-keys:
                - kind
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: '[M2] a member of a person''s namespace is a User, with
                    the role viewer or editor'
                  rule: self.all(m, m.kind == 'User' && m.role != 'admin')
              podSecurity:
                description: restricted or userNamespace, in place of the profile's.
                enum:
                - restricted
                - userNamespace
                type: string
              profile:
                description: The best profile that the person's groups justify. The
                  console sets it at each sign-in.
                maxLength: 63
                minLength: 1
                type: string
              profileOverride:
                description: A profile that holds whatever the person's groups are.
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
              signIn:
                description: Any text. A new value tells the provisioner that the
                  person has just signed in.
                maxLength: 64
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
              subject:
                description: The exact Kubernetes username, such as oidc:alice. It
                  cannot be changed.
                maxLength: 512
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: the subject cannot be changed; create another User
                  rule: self == oldSelf
                - message: '[U4] the subject must be a person, not a system: account'
                  rule: '!self.startsWith(''system:'')'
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
            required:
            - profile
            - subject
            type: object
          status:
            description: UserStatus is what the provisioner has made of a User.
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
              guestOf:
                description: The Users who have let this person into their namespace.
                items:
                  description: Membership is a person's place in a Team, or in another
                    User's namespace.
                  properties:
                    course:
                      description: The Course that the Team belongs to.
                      type: string
                    displayName:
                      description: The Team's, so that the console need not read each
                        Team.
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    role:
                      description: Role is a set of rights in a tenant's namespace.
                      enum:
                      - admin
                      - editor
                      - viewer
                      type: string
                    until:
                      description: The end of the membership.
                      format: date-time
                      type: string
                  required:
                  - name
                  - namespace
                  - role
                  type: object
                type: array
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
              lastSeen:
                description: When the provisioner saw it.
                format: date-time
                type: string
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
              signIn:
                description: The last spec.signIn that the provisioner saw.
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
              suspendAt:
                description: When the person is suspended unless they sign in again.
                  Absent without a lease.
                format: date-time
                type: string
              teams:
                description: The Teams that name this person. Those that name only
                  one of their groups are not listed.
                items:
                  description: Membership is a person's place in a Team, or in another
                    User's namespace.
                  properties:
                    course:
                      description: The Course that the Team belongs to.
                      type: string
                    displayName:
                      description: The Team's, so that the console need not read each
                        Team.
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    role:
                      description: Role is a set of rights in a tenant's namespace.
                      enum:
                      - admin
                      - editor
                      - viewer
                      type: string
                    until:
                      description: The end of the membership.
                      format: date-time
                      type: string
                  required:
                  - name
                  - namespace
                  - role
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: '[U2] a name has at most 40 lower-case letters, digits and inner
            hyphens, and does not start with xn--'
          rule: self.metadata.name.matches('^[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?$')
            && !self.metadata.name.startsWith('xn--')
    served: true
    storage: true
    subresources:
      status: {}
