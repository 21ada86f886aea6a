# The ball. Rebuild with: referee train --recipe ball --data DATA --out models/ball.npz
version: 1
target: ball
rounds: [32, 128, 384, 768]
features: 4000
negatives_per_round: 15000
renders: {halls: 300, pictures_per_hall: 5, nao_mesh: meshes/NaoV6H25.rsi3}
sets:
  - {folder: images/onboard-spqr}
  - {folder: images/ball-bonn}
  - {folder: images/no-robots-office, labelled: false}
