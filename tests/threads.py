"""Running work on threads that interrupt each other as often as Python allows."""

import sys
from concurrent.futures import ThreadPoolExecutor


def in_four_threads(function, arguments):
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(function, arguments))
    finally:
        sys.setswitchinterval(usual)
