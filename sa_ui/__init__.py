"""The browser app: link and widgets -> settings -> engine -> scene -> player."""

import os

# After each product of long vectors, NumPy's spare threads would spin on cores that viewers need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
