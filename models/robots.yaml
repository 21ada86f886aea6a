# Robots from the sideline. Rebuild with: referee train --recipe robots --data DATA --out models/robots.npz
version: 1
framing: {scan: ground, window: [20, 20], height: 15}
size_tolerance: 0.17
boosting: {rule: logit, shrinkage: 0.8, min_hit_rate: 0.995, max_false_alarm: 0.35, most_weak: 60, positives: 30000}
tree:
  layers: 1
  components: coupled
  branches:
    - layers: 5
      components: coupled
      branches:
        - {layers: 1, classes: [nao front, nao side, nao back]}
        - {layers: 1, classes: [humanoid upright]}
    - {layers: 5, classes: [robot lying]}
network: {width: 16, samples: 2200000}
renders: {halls: 320, pictures_per_hall: 5, nao_mesh: meshes/NaoV6H25.rsi3}
sets:  # the boxes are the sets' own; the views are model-labelled, and sitting counts as lying
  - path: images/sideline-eindhoven2016
    field: spl-2019
    weight: 4
    views:
      lying: [104, 157, 175, 220, 291, 313, 344, 362, 458, 475, 569, 663, 715, 730, 731]
  - path: images/onboard-spqr
    background: 0.1
    weight: 0.7
    views:
      front: [567, 673, 681, 765, 803, 831, 832, 954, 960, 963, 972, 978, 1002, 1630, 1741, 1745, 1747, 1751,
        1765, 1767, 1769, 1926, 1928, 1931, 1937, 1949, 3170, 3173, 3185, 3247, 3270, 3441, 3444, 3456,
        3524]
      lying: [538, 546, 568, 663, 664, 667, 676, 682, 687, 696, 699, 707, 712, 714, 726, 732, 739, 744, 749,
        753, 756, 918, 919, 922, 925, 926, 942, 945, 956, 959, 962, 971, 979, 1021, 1045, 1846, 1848,
        1850, 1852, 1859, 1918, 1924, 2272, 2522, 2523, 2528, 2531, 2536, 2646, 2648, 2650, 2667, 2672,
        2675, 2680, 2683, 2685, 2688, 2692, 2720, 2743, 2830, 3027, 3029, 3034, 3036, 3038, 3043, 3044,
        3046, 3047, 3048, 3050, 3150, 3280, 3287, 3289, 3291, 3293, 3295, 3296, 3334, 3464, 3480, 3579,
        3580, 3878]
  - path: images/onboard-fhog
    background: 0.3
    views:
      front: [3, 9, 11, 13, 17, 18, 30, 31, 32, 33, 35, 36, 37, 39, 41, 46, 47, 48, 49, 50, 54, 62, 63, 64,
        77, 92, 96, 109]
      side: [6, 8, 27, 28, 42, 55, 57, 67, 71, 99, 101, 112, 119, 122, 131, 133]
      back: [14, 15, 29, 44, 52, 72, 73, 74, 75, 80, 83, 86, 124, 125, 126, 128, 132, 135]
  - {path: images/humanoids-bonn, before: "1500", background: 0.3}
  - {path: images/no-robots-office, background: 0.5}
