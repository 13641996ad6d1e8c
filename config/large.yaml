# A study for a cluster; docs/clusters.md gives its size.
memory_limit_mb: 64000

proposition_03:
  activations: [step, relu, relu2]
  dims: [3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 300, 1000]
  sizes: [50, 100, 200, 400, 800, 1600]
  probes: 1000
  repetitions: 20
  corners: [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128]
  polytopes: 400

proposition_04:
  deviations: [0.1, 0.14, 0.2, 0.28, 0.4, 0.56, 0.8, 1, 1.25, 1.6, 2, 3, 4, 6, 10]
  activations: [step, relu, relu2, gelu]
  dims: [3, 4, 5, 7, 10, 20, 30, 50, 100, 300]
  sizes: [12, 50, 200, 800, 3200]
  noises: [0.01, 0.03, 0.1, 0.3, 1, 3, 10]
  probes: 64
  repetitions: 30

lemma_17:
  sizes: [3, 6, 12, 25, 50, 100, 200, 400, 800]
  exponents: [2, 2.5, 3, 4, 6, 8, 12, 16]
  evaluations: 10000000
  dims: [2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 500, 700, 1000]
  draws: 1024
  repetitions: 20

corollary_21:
  activations: [step, relu, relu2, gelu]
  dims: [3, 10, 30, 100]
  sizes: [200, 800, 1600, 3200, 6400]
  noises: [0.001, 0.01, 0.1, 1.0]
  repetitions: 10
