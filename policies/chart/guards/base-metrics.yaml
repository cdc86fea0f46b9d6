resources:
  - {apiGroups: [flagger.app], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: [metrictemplates]}
when: >-
  {{ include "policies.isUntrusted" . }}
rules:
  - id: C4
    allow: >-
      [dyn(object), dyn(oldObject)].all(o, o == null || o.metadata.?labels.?base.orValue('') != 'true')
    message: MetricTemplates labelled base=true are the platform's mandatory metrics. Add your own without that label.
