# From this folder: conda env create -f environment.yml && conda activate rfdual
# Snakemake is not on conda-forge, so pip installs it and the other pinned libraries.
name: rfdual
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - pip
  - make
  - pip:
      - --constraint constraints.txt
      - --editable .[dev,hpc]
