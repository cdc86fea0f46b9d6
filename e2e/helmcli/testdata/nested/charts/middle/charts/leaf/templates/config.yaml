{{ include "lib.config" (list (.Template.BasePath | splitList "/" | rest | rest | first | printf "%s-leaf") .) }}
