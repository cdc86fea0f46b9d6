{{ include "workload.secret" . }}
