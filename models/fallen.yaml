# Lying and sitting robots. Rebuild with: referee train --recipe fallen --data DATA --out models/fallen.npz
# The real sets do not label them, so they only supply negatives.
version: 1
target: fallen
rounds: [32, 128, 384, 1024]
features: 5000
negatives_per_round: 15000
renders: {halls: 300, pictures_per_hall: 5, nao_mesh: meshes/NaoV6H25.rsi3}
sets:
  - {folder: images/sideline-eindhoven2016, field: spl-2019}
  - {folder: images/onboard-spqr}
  - {folder: images/onboard-fhog}
  - {folder: images/no-robots-office, labelled: false}
