"""The shapes that docs generators leave in their output, in one place.

They are recognised by shape, wherever they appear, and never by which generator built the site.
"""
