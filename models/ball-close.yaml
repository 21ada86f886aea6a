# The ball in uncalibrated pictures.
# Rebuild with: referee train --recipe ball-close --data DATA --out models/ball-close.npz
version: 1
framing: {window: [16, 16], height: 9, round: true}
near_miss: [0.4, 0.4]
boosting: {rule: logit, min_hit_rate: 0.995, max_false_alarm: 0.3, most_weak: 60}
tree: {layers: 7, classes: [ball]}
network: {width: 16, samples: 1000000, negatives: 76, variety: 1.5}
renders: {halls: 250, pictures_per_hall: 4, close: true, nao_mesh: meshes/NaoV6H25.rsi3}
sets:  # what `before` leaves out of SPQR is kept for choosing settings
  - {path: images/onboard-spqr, before: "02200", background: 0.3, relit: 0.5, guests: 0.3, weight: 2}
  - {path: images/ball-bonn, relit: 0.5, weight: 2}
  - {path: images/ball-bonn, relit: 0.5, guests: 1}
  - {path: images/no-robots-office, guests: 1, weight: 2}
  - {path: images/no-robots-office, relit: 1, guests: 1}
