# The manual as a site: `mkdocs serve -f tools/mkdocs.yml`, or `build` to write it to build/site.
site_name: tinytensor
site_description: PyTorch on the CPU, without autograd
docs_dir: ../docs
site_dir: ../build/site
use_directory_urls: false  # so that the pages also open from the disk
strict: true
hooks: [manual.py]
watch: [../README.md]
exclude_docs: |
  __pycache__/
  examples/extension/
extra_css: [site.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # the theme would fetch its fonts from the network
  features: [navigation.tabs, navigation.footer, navigation.top, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: indigo}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

# manual.py makes index.md from the README, and a page from the notebook and from each example.
nav:
  - Start:
      - Overview: index.md
      - Installing: installing.md
      - A tour: tour.md
      - coming-from-pytorch.md
      - coming-from-numpy.md
  - Guides:
      - models.md
      - freezing.md
      - exporting.md
      - storage-and-views.md
      - batching.md
      - files.md
      - exchange.md
      - subclasses.md
      - notebooks.md
      - profiling.md
      - kernels.md
      - Examples:
          - examples/quickstart.md
          - examples/collate_samples.md
          - examples/pad_ragged.md
          - examples/pack_sequences.md
          - examples/sliding_cache.md
          - examples/dask_batches.md
          - examples/models/search.md
          - examples/models/chat.md
          - examples/models/embed_on_dask.md
  - Reference:
      - differences.md
      - performance.md
      - accuracy.md
      - platforms.md
      - array-api.md
      - upgrading.md
      - API:
          - Modules: api/index.md
          - tinytensor: api/tinytensor.md
          - Tensor: api/Tensor.md
          - linalg: api/linalg.md
          - fft: api/fft.md
          - special: api/special.md
          - signal: api/signal.md
          - nn: api/nn.md
          - nn.functional: api/nn.functional.md
          - nn.init: api/nn.init.md
          - nn.utils: api/nn.utils.md
          - utils.data: api/utils.data.md
          - distributions: api/distributions.md
          - compat: api/compat.md
          - testing: api/testing.md
          - serialization: api/serialization.md
          - overrides: api/overrides.md
          - profiler: api/profiler.md
          - export: api/export.md
          - jit: api/jit.md
          - cuda: api/cuda.md
  - Internals:
      - architecture.md
      - safety.md
  - Contributing: contributing.md
