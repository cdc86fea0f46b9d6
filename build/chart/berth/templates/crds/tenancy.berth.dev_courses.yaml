---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
  name: courses.tenancy.berth.dev
spec:
  group: tenancy.berth.dev
  names:
    categories:
    - berth
    kind: Course
    listKind: CourseList
    plural: courses
    singular: course
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.owner
      name: Owner
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.ends
      name: Ends
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Course is a class, with a Team for each of its groups. Deleting
          it deletes those Teams and their data.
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
            description: CourseSpec says who teaches and who takes a Course, and until
              when.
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
              deleteGroups:
                description: Groups that are no longer listed, and whose Teams and
                  data are to be deleted.
                items:
                  description: GroupName tells a group from the others of its Course.
                  maxLength: 40
                  pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                  type: string
                maxItems: 500
                type: array
                x-kubernetes-list-type: set
              displayName:
                description: The name that the console shows.
                maxLength: 100
                type: string
              ends:
                description: From this time on pods stop, and for a grace period everything
                  can still be read.
                format: date-time
                pattern: ^2[0-9-]{9}T[0-9:]{8}(\.[0-9]+)?(Z|[+-][01][0-9]:[0-5][0-9])$
                type: string
              groups:
                description: Each group gets a Team. One that is taken off this list
                  keeps its Team and data, for the staff alone.
                items:
                  description: Group is the people who share one Team.
                  properties:
                    displayName:
                      description: The name that the console shows, in any script.
                      maxLength: 100
                      type: string
                    ends:
                      description: A later end for this group alone.
                      format: date-time
                      pattern: ^2[0-9-]{9}T[0-9:]{8}(\.[0-9]+)?(Z|[+-][01][0-9]:[0-5][0-9])$
                      type: string
                    markingUntil:
                      description: After its end, the group runs again until this
                        time. The staff can work in it, and its members can only look.
                      format: date-time
                      pattern: ^2[0-9-]{9}T[0-9:]{8}(\.[0-9]+)?(Z|[+-][01][0-9]:[0-5][0-9])$
                      type: string
                    members:
                      description: They need not have signed in yet.
                      items:
                        description: 'Username is a person''s name as Kubernetes sees
                          it, with its prefix: oidc:alice.'
                        maxLength: 512
                        minLength: 1
                        pattern: ^\S(.*\S)?$
                        type: string
                      maxItems: 100
                      type: array
                      x-kubernetes-list-type: set
                    name:
                      description: Lower-case letters, digits and hyphens. The Team
                        is called COURSE-NAME.
                      maxLength: 40
                      pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 500
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              memberRole:
                description: 'The role of each group''s members: editor, which is
                  the default, or admin.'
                enum:
                - admin
                - editor
                - viewer
                type: string
                x-kubernetes-validations:
                - message: members are editors or admins
                  rule: self != 'viewer'
              quota:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: What each group gets in place of the default. Only what
                  the owner's budget names can be set.
                type: object
              staff:
                description: Teachers and assistants, who can enter every group. The
                  first teacher is the owner, whose budget the Course counts against.
                items:
                  description: Staff is a teacher, who is an admin of every group,
                    or an assistant, who is an editor.
                  properties:
                    name:
                      description: 'Username is a person''s name as Kubernetes sees
                        it, with its prefix: oidc:alice.'
                      maxLength: 512
                      minLength: 1
                      pattern: ^\S(.*\S)?$
                      type: string
                    role:
                      description: teacher or assistant. An assistant can change the
                        groups and the dates, and cannot delete anything.
                      enum:
                      - teacher
                      - assistant
                      type: string
                  required:
                  - name
                  - role
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: a Course needs a teacher
                  rule: self.exists(s, s.role == 'teacher')
              state:
                default: Active
                description: Active, or Suspended, which suspends every group. Only
                  an administrator can change it.
                enum:
                - Active
                - Suspended
                - Purged
                type: string
                x-kubernetes-validations:
                - message: to purge a Course, delete it
                  rule: self != 'Purged'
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
            required:
            - ends
            - staff
            type: object
          status:
            description: CourseStatus is what the provisioner has made of a Course.
            properties:
              budget:
                description: The owner's budget, and what all their Courses take of
                  it.
                properties:
                  groups:
                    type: integer
                  groupsUsed:
                    type: integer
                  quota:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: ResourceList is a set of (resource name, quantity)
                      pairs.
                    type: object
                  quotaUsed:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: ResourceList is a set of (resource name, quantity)
                      pairs.
                    type: object
                required:
                - groups
                - groupsUsed
                type: object
              conditions:
                description: Ready is true when every listed group has its Team, with
                  the quota that was asked for, and none is still being made.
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
              groups:
                description: The listed groups in their order, and then the dropped
                  ones.
                items:
                  description: GroupStatus is one row of the class view.
                  properties:
                    dropped:
                      description: True if spec.groups no longer lists it.
                      type: boolean
                    name:
                      description: GroupName tells a group from the others of its
                        Course.
                      maxLength: 40
                      pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                      type: string
                    namespace:
                      type: string
                    reason:
                      description: That of the Team's Ready condition; or OverBudget,
                        NoBudget, NameTaken or Failed if there is no Team.
                      type: string
                    summary:
                      description: Summary is how a tenant's namespace is doing, judged
                        as the console's diagnosis judges it.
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
                          description: When a workload, Service, route or claim was
                            last made or changed, to the minute.
                          format: date-time
                          type: string
                        lastSeen:
                          description: The latest sign-in of a named member. A Course's
                            staff do not count.
                          format: date-time
                          type: string
                        problems:
                          description: One entry for each cause, the most frequent
                            first.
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
                          description: The quota for the requests and limits of CPU
                            and memory, and for requests.storage and pods.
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
                    team:
                      description: The group's Team. Absent if it has none.
                      type: string
                  required:
                  - name
                  - reason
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
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              owner:
                description: The first teacher.
                type: string
              readableUntil:
                description: The end of the grace period.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: a Course's name has at most 30 lower-case letters, digits and single
            inner hyphens
          rule: size(self.metadata.name) <= 30 && self.metadata.name.matches('^[a-z0-9]+(-[a-z0-9]+)*$')
        - message: the console uses this name itself; choose another
          rule: '!(self.metadata.name in [''admin'', ''courses'', ''help'', ''new''])'
    served: true
    storage: true
    subresources:
      status: {}
