# Robots in uncalibrated pictures.
# Rebuild with: referee train --recipe robots-close --data DATA --out models/robots-close.npz
version: 1
framing: {window: [20, 20], height: 15, grounded: true}
boosting: {rule: logit, min_hit_rate: 0.985, most_weak: 100, positives: 40000, negatives: 8000}
tree:
  layers: 1
  components: coupled
  branches:
    - {layers: 4, classes: [robot whole], min_hit_rate: 0.99}
    - {layers: 5, classes: [robot legs, robot upper], min_hit_rate: 0.95}
network: {width: 20, samples: 1800000, negatives: 76, variety: 1.5}
renders: {halls: 250, pictures_per_hall: 4, close: true, nao_mesh: meshes/NaoV6H25.rsi3}
sets:  # what `before` leaves out of SPQR, and Bonn from 1400 to 1499, is kept for choosing settings
  - {path: images/onboard-spqr, before: "02200", background: 0.3, relit: 0.6, guests: 0.3, weight: 1.5}
  - {path: images/onboard-fhog, weight: 2}
  - {path: images/onboard-fhog, relit: 1, guests: 1, weight: 1.5}
  - {path: images/humanoids-bonn, before: "1400", background: 2, weight: 2.5}
  - {path: images/humanoids-bonn, before: "1400", relit: 0.7, guests: 1, weight: 1.5}
  - {path: images/sideline-eindhoven2016, weight: 0.5}
  - {path: images/no-robots-office, background: 2, guests: 1, weight: 1.5}
