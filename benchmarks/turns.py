"""A Python worker's side of Turns.java."""
import statistics
import sys
import time

import numpy as np


def serve(runner):
    """Answers requests to start a model, which runner makes a function of, and to time it."""
    run = None
    for line in sys.stdin:
        request, argument = line.split()
        if request == "start":
            run = runner(argument)
            began = time.perf_counter_ns()
            first = run()
            print("=", time.perf_counter_ns() - began, np.linalg.norm(first.astype(np.float64)), flush=True)
            continue
        moments = [time.perf_counter_ns()]
        while len(moments) < 3 or moments[-1] - moments[0] < int(argument) * 1e6:
            run()
            moments.append(time.perf_counter_ns())
        times = np.diff(moments)
        print("=", statistics.median(times[len(times) // 2 :]), flush=True)
