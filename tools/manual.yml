# Zensical's settings for the manual as a site. `python -m tools.manual` copies them to build/, where these paths start.
site_name: tinytensor
site_description: PyTorch on the CPU, without autograd
docs_dir: manual
site_dir: site
use_directory_urls: false  # so that the pages also open from the disk
extra_css: [site.css]

theme:
  font: false  # the theme would fetch its fonts from the network
  features: [navigation.tabs, navigation.footer, navigation.top, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: indigo}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo}

markdown_extensions:
  - attr_list
  - pymdownx.highlight: {pygments_lang_class: true}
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
      - libraries.md
      - vision-and-audio.md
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
          - examples/models/service.md
          - examples/models/embed_on_dask.md
          - examples/exporting/export_model.md
          - examples/exporting/serve.md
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
