global: {region: north}
left:
  own: {word: from the parent}
