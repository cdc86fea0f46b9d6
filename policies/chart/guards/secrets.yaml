resources:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}
rules:
  - id: R10
    allow: object.type != 'kubernetes.io/service-account-token'
    message: A token in such a Secret never expires. Issue one on the console's Tokens page, or with kubectl create token.
