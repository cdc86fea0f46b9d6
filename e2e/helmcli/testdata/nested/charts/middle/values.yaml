global: {region: south, onlyBelow: true}
own: {word: from the middle, other: kept}
exports:
  shared: {exported: true}
leaf:
  name: leaf
