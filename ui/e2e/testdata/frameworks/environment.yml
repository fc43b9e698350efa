channels:
  - conda-forge
dependencies:
  - nodejs=22
  - fasta2a=0.6.0
  - uvicorn
  - k6
