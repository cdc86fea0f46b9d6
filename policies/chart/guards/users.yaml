{{- $id := .Values.identity }}
anywhere: true
resources:
  - {apiGroups: [tenancy.berth.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [users]}
# The provisioner and the garbage collector edit finalizers.
when: >-
  !(oldObject != null && object.spec == oldObject.spec && {{ include "policies.isPlatform" . }}) && !{{ include "policies.isAdmin" . }}
variables:
  - {name: caller, expression: request.userInfo.username}
  - {name: fresh, expression: oldObject == null}
  - name: entitled
    expression: >-
      {{ range .Values.profiles }}{{ toJson (.groups | default list) }}.exists(g, g in request.userInfo.groups) ? {{ toJson .name }} : {{ end }}""
rules:
  - id: U4
    allow: >-
      variables.caller.startsWith({{ toJson $id.usernamePrefix }}) && !variables.caller.startsWith('system:')
    message: Only a person who has signed in at the identity provider can have a User.
  - id: U2
    allow: object.spec.subject == variables.caller
    message: spec.subject must be your own username.
    detail: "'Yours is ' + variables.caller + '.'"
  # Never sanitised: folding case or cutting short would merge different people.
  - id: U2
    allow: >-
      !variables.fresh || !has(dyn(object.metadata).generateName) && !(object.metadata.name in {{ toJson $id.reservedNames }}) &&
      {{ toJson $id.usernamePrefix }} + object.metadata.name + {{ toJson $id.usernameSuffix }} == variables.caller
    message: >-
      A User's name must be your username without its prefix and suffix, and not a reserved word. If yours cannot be,
      an administrator must create a User for you, with a chosen name and your username as spec.subject.
  - id: U6
    allow: >-
      variables.fresh ?
      object.spec.state == 'Active' && !has(object.spec.domains) && !has(object.spec.profileOverride) && !has(object.spec.quota) && !has(object.spec.leaseExempt) :
      object.spec.state == oldObject.spec.state && object.spec.?domains == oldObject.spec.?domains && object.spec.?quota == oldObject.spec.?quota &&
      object.spec.?profileOverride == oldObject.spec.?profileOverride && object.spec.?leaseExempt == oldObject.spec.?leaseExempt
    message: Only an administrator can set state, domains, profileOverride, quota and leaseExempt.
  - id: U7
    allow: >-
      {{ include "policies.noReservedKey" "annotations" }} && (variables.fresh ?
      !has(dyn(object.metadata).ownerReferences) && !has(dyn(object.metadata).finalizers) && !has(dyn(object.metadata).labels) :
      ['ownerReferences', 'finalizers', 'labels'].all(k, dyn(object.metadata)[?k] == dyn(oldObject.metadata)[?k]))
    message: Only an administrator can put labels, finalizers, owners or the platform's annotations on a User.
  - id: U3
    allow: variables.entitled != '' && object.spec.profile == variables.entitled
    message: spec.profile must be the best profile that your groups justify.
    detail: "(variables.entitled != '' ? 'That is ' + variables.entitled + '.' : 'They justify none; ask an administrator.')"
