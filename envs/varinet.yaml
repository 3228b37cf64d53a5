# For --software-deployment-method conda: varinet's dependencies, as in pyproject.toml.
# varinet itself comes from the checkout or installation that started the run.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - jinja2>=3.1
  - matplotlib-base>=3.10
  - networkx>=3.3
  - numba>=0.61.2
  - numpy>=2.2
  - pandas>=3.0
  - plotly>=6.0
  - pooch>=1.8
  - pyarrow>=17
  - pydantic>=2.11
  - pyyaml>=6.0
  - scikit-learn>=1.6
  - scipy>=1.14
  - statsmodels>=0.14
  - tabulate>=0.9
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - typer>=0.19.2
  # Not on conda-forge, or too old there.
  - pip:
      - gseapy>=1.3
      - python-calamine>=0.12
      - snakemake[reports]>=9.17,<10
