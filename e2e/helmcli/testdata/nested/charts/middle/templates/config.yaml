{{ include "lib.config" (list .Chart.Name .) }}
