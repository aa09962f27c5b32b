"""Affine points of a reference group, for the RTL to work on."""

import random


def random_points(curve, count):
    points = [curve.multiply(random.getrandbits(64), curve.generator) for _ in range(2)]
    while len(points) < count:
        points.append(curve.add(points[-1], points[-2]))
    return points[:count]
