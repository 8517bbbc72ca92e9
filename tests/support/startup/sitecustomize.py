"""Every Python that a test starts runs this first, and so collects cycles as the command line does.

At the defaults, a short process with large libraries spends up to half of its time on that.
"""

import atexit
import gc

gc.set_threshold(100_000)
atexit.register(gc.freeze)
