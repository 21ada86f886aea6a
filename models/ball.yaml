# The ball from the sideline. Rebuild with: referee train --recipe ball --data DATA --out models/ball.npz
version: 1
framing: {scan: ground, window: [16, 16], height: 5, round: true}
near_miss: [0.7, 0.7]
size_tolerance: 0.2
boosting: {rule: logit, min_hit_rate: 0.995, max_false_alarm: 0.3, most_weak: 120, positives: 24000}
tree: {layers: 7, classes: [ball]}
network: {width: 16, samples: 2200000}
renders: {halls: 320, pictures_per_hall: 5, nao_mesh: meshes/NaoV6H25.rsi3}
sets:
  - {path: images/onboard-spqr, background: 0.1}
  - {path: images/ball-bonn, background: 0.3}
  - {path: images/no-robots-office, background: 0.5}
