# The best detector in ten Velthuis, "Nao detection with a cascade of boosted weak classifier based on
# Haar-like features" (2014), on our real pictures.
framing: {window: [30, 20], height: 28}
features: [extended_haar]
feature_count: 20000
boosting:
  rule: gentle
  depth: 1
  shrinkage: 1
  features_per_weak: 5000
  min_hit_rate: 0.99
  max_false_alarm: 0.5
  nested: false
  early_exits: false
  mirror: false
  positives: 725
  negatives: 1700
tree: {layers: 20, classes: [nao legs]}
sets:
  - {path: images/onboard-spqr, background: 0.4}
  - {path: images/onboard-fhog}
  - {path: images/no-robots-office}
