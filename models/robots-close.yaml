# Robots in uncalibrated pictures.
# Rebuild with: referee train --recipe robots-close --data DATA --out models/robots-close.npz
version: 1
framing: {window: [20, 20], height: 15, grounded: true}
boosting: {rule: logit, min_hit_rate: 0.98, max_false_alarm: 0.3, most_weak: 120, positives: 40000, negatives: 10000}
tree:
  layers: 2
  components: coupled
  branches:
    - {layers: 4, classes: [robot whole]}
    - {layers: 5, classes: [robot legs, robot upper]}
network: {width: 20, samples: 900000}
renders: {halls: 250, pictures_per_hall: 4, close: true, nao_mesh: meshes/NaoV6H25.rsi3}
sets:
  - {path: images/onboard-spqr, background: 0.3, weight: 1.5}
  - {path: images/onboard-fhog, weight: 2}
  - {path: images/humanoids-bonn, before: "1500", weight: 4}
  - {path: images/no-robots-office, weight: 2}
