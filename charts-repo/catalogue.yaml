# The charts that `berth charts sync` mirrors. The overlay of each is overlays/NAME.yaml.
charts: []
