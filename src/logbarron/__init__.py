"""An independent replication of arXiv:2601.01295: deep ReLU networks in log-Barron space.

The public names are listed in __init__.pyi. Each is imported on first use, so that a job loads,
and depends on, only the modules that it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
