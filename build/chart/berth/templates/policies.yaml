{{ include "policies.guards" . }}
{{ include "policies.roles" . }}
