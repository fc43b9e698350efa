channels:
  - conda-forge
dependencies:
  - mitmproxy=12
