"""Floating point, worked out with whole numbers, so that every bit is the same on every host.

numbers.py says how a float is stored. Then read rounding.py, arithmetic.py and unit.py.
"""
