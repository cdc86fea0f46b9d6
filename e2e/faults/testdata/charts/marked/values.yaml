# MARK(comment)
text: 'MARK(default)'
