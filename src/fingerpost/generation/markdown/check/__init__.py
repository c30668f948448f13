"""Whether a twin can stand for its page. Nothing here uses the converter's code."""
