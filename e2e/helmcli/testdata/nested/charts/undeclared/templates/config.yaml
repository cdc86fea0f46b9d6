{{ include "lib.config" (list "undeclared" .) }}
