# A pod that no node takes never becomes ready.
schedulable: true
