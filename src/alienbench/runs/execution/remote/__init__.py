"""Trajectories on an executor's workers, with their journals kept in this process.

`dispatch` hands out batches. A `worker` runs one, and reports each event to the `coordinator`,
which journals it. A batch that is begun again goes on from the journals, as a resumed run does.
"""
